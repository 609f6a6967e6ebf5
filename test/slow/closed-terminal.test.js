import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { begun, HOLD } from "../support/agents.js";
import { onPath, started, until, work } from "../support/sandbox.js";

/** Node cannot open a terminal. This runs a command on one, and closes it when its own input ends. */
const ON_TERMINAL = `
import os, pty, select, sys
pid, terminal = pty.fork()
if pid == 0: os.execvp(sys.argv[1], sys.argv[1:])
while 0 not in select.select([0, terminal], [], [])[0]: os.read(terminal, 9999)
os.close(terminal)
os.waitpid(pid, 0)
`;

test("closing the terminal stops a stubborn agent and saves its work", async (t) => {
  const first = `mkdir api; echo 1 > api/a.js; trap '' TERM HUP; echo $$ > "$HOME/TASK-api.1"; ${HOLD}`;
  const repo = started(t, [work("api", { run: `test $TEAM_ATTEMPT != 1 || { ${first}; }` })]);
  const terminal = spawn(onPath("python3"), ["-c", ON_TERMINAL, "team", "run"], {
    cwd: repo.root,
    env: { ...repo.env, TERM: "xterm" },
  });
  const agent = await begun(repo, "api");
  terminal.stdin.end();
  await until(() => terminal.exitCode !== null);

  assert.match(repo.exec("ps", ["-o", "stat=", "-p", String(agent)]).stdout, /^(Z.*\n)?$/);
  assert.equal(repo.events().at(-1), "release TASK-api");
  assert.equal(repo.team("run").files[0].path, "api/a.js");
});
