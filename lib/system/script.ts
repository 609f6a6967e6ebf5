/**
 * `set -e` overlooks a failing line that begins with `!` or holds `&&`, so each line's status is tested too.
 * After `set +e` the line's status is passed on, for a script that reads `$?` itself.
 */
const EXIT_ON_FAILURE =
  'team_status=$?; case $team_status$- in 0*) ;; *e*) exit "$team_status" ;; *) (exit "$team_status") ;; esac';

/** A command of several lines, changed so that it ends at the first that fails. One line stays as it is. */
export function failingAtAnyLine(command: string): string {
  const lines = command.trim().split(/\r?\n/);
  if (lines.length === 1) return command.trim();
  const script = ["set -e"];
  let pending: string[] = [];
  for (const line of lines) {
    pending.push(line);
    if (!isComplete(pending.join("\n"))) continue;
    script.push(...pending, EXIT_ON_FAILURE);
    pending = [];
  }
  return [...script, ...pending].join("\n");
}

/** Only the shell knows its grammar. An open quote, here-document, loop or continued line swallows the brace. */
function isComplete(text: string): boolean {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync("/bin/sh", ["-n", "-c", `{ ${text}\n}`], { stdio: "ignore", env: {} }).status === 0;
}
