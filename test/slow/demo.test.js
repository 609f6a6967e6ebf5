import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE, sandbox } from "../support/sandbox.js";

test("the demo lands a change whose defect a review found", (t) => {
  const box = sandbox(t);
  const output = box.at(".", { TMPDIR: box.root }).sh(`node '${join(PACKAGE, "docs/demo/demo.js")}'`);
  assert.match(output, /agents in this demo are scripts/);
  const repo = box.at(/^ {2}cd (.+)$/m.exec(output)[1]);

  const handoffs = repo.team("log").events.filter(({ event }) => event === "handoff");
  assert.deepEqual(
    handoffs.flatMap(({ verdict }) => verdict ?? []),
    ["rework", "pass"],
  );
  const fix = handoffs.find(({ task, attempt }) => task === "TASK-limiter" && attempt === 2);
  assert.equal(
    repo.git("show", "--name-only", "--format=", fix.commit, "--", ":!.team-orchestrator"),
    "lib/limiter.js\ntest/limiter.test.js",
  );
  assert.match(repo.git("log", "--format=%(trailers:key=Team-Task)"), /^Team-Task: TASK-design$/m);
  assert.match(repo.sh("node --test --test-reporter=tap"), /^# pass 4$/m);
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.equal(repo.has("../greeter.team"), false);
});
