// What a person is left with when a run ends, or their terminal does.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { begun, held } from "../support/agents.js";
import { onPath, project, started, until, work } from "../support/sandbox.js";

test("the end of a run names the tasks that changed nothing, and the files that git ignores", (t) => {
  const repo = project(t, { files: { ".gitignore": "*.local\n" } });
  const tasks = [
    work("a", { run: "mkdir a; touch a/code a/notes.local" }),
    work("b", { needs: ["TASK-a"], run: "team finish --summary 'It was there already'" }),
  ];
  const shown = repo.sh(`team run ${repo.plan(tasks)}`);
  assert.match(shown, /Changed nothing:\n +TASK-b +It was there already/);
  const [, folder] = /git ignores them\. Copies are in (\S+)\n +a\/notes\.local/.exec(shown);
  assert.ok(repo.at(folder).has("a/notes.local"));
});

test("closing the terminal stops the agent and saves its work", { skip: process.platform !== "linux" }, async (t) => {
  const repo = started(t, [held("a")]);
  const terminal = spawn(onPath("script"), ["-qec", "exec team run", "/dev/null"], { cwd: repo.root, env: repo.env });
  const agent = await begun(repo, "a");
  terminal.kill("SIGKILL");
  await until(() => repo.states().a === "ready");
  assert.doesNotMatch(repo.exec("ps", ["-o", "stat=", "-p", String(agent)]).stdout, /^[^Z]/);
  assert.equal(repo.git("show", `team/work/${repo.id}/TASK-a.1:a/out.txt`), "attempt 1");
});
