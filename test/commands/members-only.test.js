import assert from "node:assert/strict";
import { test } from "node:test";
import { project, work } from "../support/sandbox.js";

// It answers as Claude Code does, and leaves a mark.
const HOST = `#!/bin/sh
cat > /dev/null; touch "$HOME/started"
echo '{"type":"result","session_id":"s","structured_output":{"summary":"Nothing to change","verdict":"pass"}}'
`;

test("a choice of members only binds a run on an instruction, until the person changes it", (t) => {
  const repo = project(t).write({ "../host": HOST });
  repo.configure({ host: "mock", hosts: { mock: { type: "claude", command: repo.path("../host") } } });
  const grant = (...flags) => repo.team("auth", "grant", "--quote", "So be it", "--ref", "chat", ...flags).grant;
  const { id } = grant();
  grant("--role", "planner", "--helpers");
  repo.team("start", repo.plan([work("a")], { instruction: "Build a" }), "--manager");

  const [{ reason }] = repo.exits(3, "run").unassigned;
  assert.match(reason, new RegExp(`members only \\(${id}\\).*team bind implementer$`), "MEMBERS_ONLY");
  assert.ok(!repo.has("../home/started"));

  grant("--role", "implementer", "--helpers");
  assert.equal(repo.team("run").state, "complete");
});

test("team review asks for fresh reviewers in so many words, and gets them", (t) => {
  const repo = project(t).write({ "../host": HOST });
  repo.configure({ host: "mock", hosts: { mock: { type: "claude", command: repo.path("../host") } } });
  repo.team("auth", "grant", "--quote", "Members only", "--ref", "chat");
  assert.equal(repo.write({ "a.js": "1\n" }).team("review").reviews[0].outcome, "pass");
});
