// Loading bytecode costs by its size, and a command runs a small part of what its chunks hold. So the everyday
// commands are run once in a scratch repository, and each keeps just the functions that it ran.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "rolldown";
import { replaceFile } from "../system/files.ts";
import { findProgram } from "../system/places.ts";

const TASKS = [
  { id: "TASK-a", role: "implementer", goal: "Write a", write: ["a/**"] },
  { id: "TASK-b", role: "implementer", goal: "Write b", write: ["b/**"], needs: ["TASK-a"] },
  { id: "TASK-ship", kind: "gate", goal: "Ship it?", needs: ["TASK-b"] },
];
/** Enough for the pool to keep a checkout. */
const FILES = 120;

export async function rehearse(): Promise<void> {
  const top = mkdtempSync(join(tmpdir(), "team-build-"));
  try {
    const recorder = join(top, "recorder.cjs");
    await build({ platform: "node", input: "lib/build/record-bytecode.ts", output: { file: recorder, format: "cjs" } });
    play(top, recorder);
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

function play(top: string, recorder: string): void {
  const [bin, app, program] = [join(top, "bin"), join(top, "app"), resolve("bin/team.cjs")];
  // Nothing of the user's takes part: no agent host, no git setting, no hook.
  const env = { PATH: bin, HOME: top, GIT_CONFIG_NOSYSTEM: "1" };
  replaceFile(join(bin, "npm"), "#!/bin/sh\nmkdir -p node_modules\n", 0o755);
  for (const name of ["git", "mkdir"])
    symlinkSync(findProgram(name, { root: "/" }, process.env) ?? name, join(bin, name));
  const run = (cwd: string, file: string, ...args: string[]): string =>
    execFileSync(file, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  const team = (...args: string[]): string => run(app, process.execPath, program, ...args);
  const record = (cwd: string, ...args: string[]): string =>
    run(cwd, process.execPath, "-r", recorder, program, ...args);

  replaceFile(join(top, ".gitconfig"), "[user]\nname = Build\nemail = build@example.com\n");
  replaceFile(join(top, "plan.json"), JSON.stringify({ goal: "Rehearse", tasks: TASKS }));
  replaceFile(join(app, "package.json"), '{ "dependencies": { "a": "1" } }');
  for (let index = 0; index < FILES; index++) replaceFile(join(app, "src", `${index}.js`), "");
  for (const args of [["init"], ["add", "."], ["commit", "-m", "first"]]) run(app, "git", ...args);
  team("init", "--no-hooks");
  team("start", join(top, "plan.json"));

  team("claim", "TASK-a");
  team("release", "TASK-a");
  team("clean");
  const { worktree } = JSON.parse(record(app, "claim", "TASK-a", "--json"));
  replaceFile(join(worktree, "a", "file"), "a");
  record(worktree, "finish", "--summary", "Wrote a");
  record(app, "next");
  record(app, "claim", "TASK-b", "--no-worktree");
  for (const command of ["status", "log"]) record(app, command);
}
