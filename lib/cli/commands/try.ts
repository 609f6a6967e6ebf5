import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { editedFiles, type Tried, tryEnvironment, tryRun } from "../../commands/try/try.ts";
import { say } from "../../messages/catalogue.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { firstNames } from "../../messages/lists.ts";
import { lines } from "../../messages/text-layout.ts";
import type { Environment } from "../../system/program.ts";
import { defineCommand } from "../command.ts";
import { print, STDERR, STDOUT } from "../terminal.ts";

function editsNote({ run, edits, behind }: Tried): string {
  return lines(
    behind && say("try.behind"),
    edits.length > 0 && say("try.edits", { paths: firstNames(edits, 10), run }),
  );
}

/** On this terminal, so that it can be an editor or a shell. One word is a command line. */
async function runThere([file = "", ...args]: string[], cwd: string, env: Environment, out: number): Promise<number> {
  const child = spawn(file, args, { cwd, env, shell: args.length === 0, stdio: ["inherit", out, "inherit"] });
  // Ctrl-C reaches it from the terminal. These may have been sent to us alone.
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, "exit").catch((cause) => {
    throw hasCode(cause, "ENOENT", "EACCES") ? new TeamError("CANNOT_TRY", { program: file }) : cause;
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}

export const command = defineCommand({
  group: "Decide",
  summary: "Get a ready worktree of the run, or run a command there. Hand in your edits with team finish",
  arguments: "[-- COMMAND...]",
  examples: ['cd "$(team try)"', "team try -- npm test"],
  async run({ args, flags, team: open }) {
    const team = await open({ interruptible: true });
    const tried = await tryRun(team, flags);
    const { run, worktree } = tried;
    if (args.length === 0) {
      if (!flags.json) print(STDERR, editsNote(tried) || say("try.ready", { run }));
      // Alone on standard output, for `cd "$(team try)"`.
      return { json: tried, text: () => worktree };
    }
    if (tried.behind) print(STDERR, say("try.behind"));
    const exit = await runThere(args, worktree, await tryEnvironment(team, tried), flags.json ? STDERR : STDOUT);
    const after = { ...tried, edits: await editedFiles(team, tried) };
    if (flags.json) return { json: { ...after, exit }, text: () => "", exit };
    print(STDERR, editsNote({ ...after, behind: false }));
    // A --json among the command's own words is not ours, so nothing more is printed.
    process.exitCode = exit;
    return undefined;
  },
});
