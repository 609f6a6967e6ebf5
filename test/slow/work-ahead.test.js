// What `team run` does so that nothing waits which need not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { linesOf, pooled } from "../support/pool.js";
import { gate, project, review, work } from "../support/sandbox.js";

const note = (file, text) => `echo "${text}" >> "$TEAM_CHECKOUT/../${file}"`;
const waitFor = (test) => `for _ in $(seq 200); do ${test} && break; sleep 0.3; done; ${test} || exit`;

test("the longest chain of tasks starts first", (t) => {
  const repo = project(t);
  const task = (name, ...needs) =>
    work(name, {
      needs: needs.map((each) => `TASK-${each}`),
      run: `${note("order", name)}; mkdir ${name}; touch ${name}/f`,
    });
  const tasks = [task("lone"), task("first"), task("second", "first"), task("third", "second")];
  repo.exits(3, "run", repo.plan([...tasks, gate("ship", ["lone", "third"])]), "--jobs", "1");
  assert.deepEqual(linesOf(repo, "order"), ["first", "second", "lone", "third"]);
});

test("a run installs once, and its worktrees hand their dependencies on", (t) => {
  const repo = pooled(t);
  const names = ["a", "b", "c"];
  const run = (name) => `${note("copies", "$(ls -di node_modules)")}; mkdir ${name}; touch ${name}/f`;
  const tasks = [...names.map((name) => work(name, { run: run(name), checks: ["true"] })), gate("ship", names)];
  for (const goal of ["One run", "Another"]) repo.exits(3, "run", repo.plan(tasks, { goal }), "--jobs", "1");
  const copies = linesOf(repo, "copies");
  assert.deepEqual([linesOf(repo, "installs").length, copies.length, new Set(copies).size], [1, 6, 1]);
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

test("while agents think, spares are made and the final checks run, and a rework stops those", (t) => {
  const repo = pooled(t).write({ "../checked": "" });
  const seen = (text) => `grep -qx '${text}' "$TEAM_CHECKOUT/../checked"`;
  const build = `mkdir -p a; echo $TEAM_ATTEMPT > a/f; ${waitFor("ls ../../.pool/*/ | grep -q spare-checks")}`;
  // On the first attempt's files it never ends by itself.
  const check = `case $PWD in *.scratch) ${note("checked", "$(cat a/f)")}; grep -q 2 a/f || sleep 250;; esac`;
  const verdict =
    "if [ $TEAM_ATTEMPT = 1 ]; then team finish --verdict rework --issue Again; else team finish --verdict pass; fi";
  const read = `${waitFor(seen("'$TEAM_ATTEMPT'"))}; ${verdict}`;
  const { state } = repo.team(
    "run",
    repo.plan([work("a", { run: build, checks: [check] }), review("read", ["a"], { run: read })]),
  );
  assert.deepEqual([state, linesOf(repo, "checked"), linesOf(repo, "installs").length], ["complete", ["1", "2"], 1]);
});

test("an agent that can run nothing gets no install, unless its task has checks", (t) => {
  const files = {
    ".claude/agents/reader.md": "---\nname: reader\ndescription: Reads.\nrole: reviewer\ntools: Read\n---\nRead.\n",
  };
  const repo = pooled(t, { files });
  const result = { type: "result", subtype: "success", structured_output: { summary: "Read" } };
  const look = note("seen", "$TEAM_TASK $(ls -d node_modules 2>/dev/null)");
  repo.write({
    "../bin/claude": `#!/bin/sh\n[ "$TEAM_TASK" ] || exit 0\ncat >/dev/null\n${look}\necho '${JSON.stringify(result)}'\n`,
  });
  const reader = (name, more) => work(name, { role: "reader", write: [], ...more });
  repo.team("run", repo.plan([reader("a"), reader("b", { needs: ["TASK-a"], checks: ["true"] })]));
  assert.deepEqual(linesOf(repo, "seen"), ["TASK-a ", "TASK-b node_modules"]);
});
