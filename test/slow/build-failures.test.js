// What the delivery team does about a build that fails.
import assert from "node:assert/strict";
import { test } from "node:test";
import { attempt, runFile, templated } from "../support/workflow.js";

const CHECK = "grep -q fixed api/a.js";
const ENGINEER = { id: "TASK-api", role: "backend-engineer", goal: "Build it", write: ["api/**"], checks: [CHECK] };
const broken = { files: { "api/a.js": "broken\n" } };

test("an engineer calls the resolver, which sees the failing work, and must answer its findings", (t) => {
  const repo = templated(t, "delivery");
  const run = repo.start([ENGINEER]);
  const first = attempt(repo, "TASK-api");
  first.submit({ verdict: "blocked", checksFail: true, fields: undefined }, broken.files);
  assert.equal(first.tree.team("finish").state, "active");

  const [{ id, role }] = repo.team("next").tasks;
  const resolver = attempt(repo, id);
  assert.deepEqual([role, resolver.tree.read("api/a.js")], ["build-error-resolver", "broken\n"]);
  assert.ok(resolver.sheet.includes(CHECK));
  assert.deepEqual(resolver.submit({ findings: ["Write fixed"] }).team("finish").files, []);

  const second = attempt(repo, "TASK-api");
  assert.equal(second.tree.read("api/a.js"), "broken\n");
  assert.match(second.sheet, /FINDING-diagnosis-\d+-1\.1: Write fixed/);
  assert.deepEqual(second.refusal({ resolutions: [] }, { "api/a.js": "fixed\n" }), ["POINT_UNRESOLVED"]);
  assert.equal(second.submit().team("finish").state, "complete");
  assert.equal(repo.git("show", `team/run/${run}:api/a.js`), "fixed");
  repo.team("verify");
});

test("under team run, failing checks call the resolver, then the loop operator, then the person", (t) => {
  const repo = templated(t, "delivery", { "TASK-api": broken });
  const { tasks, question } = repo.exits(3, "run", repo.plan([ENGINEER]));
  assert.deepEqual(tasks.map(({ role, attempt }) => `${role} ${attempt}`).sort(), [
    "backend-engineer 3",
    "build-error-resolver 1",
    "loop-operator 1",
  ]);
  assert.equal(question.reason, "agent");
});

test("build-fix needs no other step, and its specialists fix their modules at once", (t) => {
  const repo = templated(t, "delivery", {
    "TASK-fix-go.1": { meets: ["fix", 2], files: { "api/main.go": "fixed\n" }, result: { findings: ["Fixed Go"] } },
    "TASK-fix-rust.1": { meets: ["fix", 2], files: { "core/lib.rs": "fixed\n" } },
  });
  const options = ["--with", "go-build-resolver,rust-build-resolver", "--check", "cat api/main.go core/lib.rs"];
  const { run, state } = repo.team("do", "build-fix", "The build is red", ...options);
  assert.equal(state, "complete");
  assert.match(runFile(repo, run, "handoffs/TASK-diagnose.1.md"), /FINDING-fix-go-1\.1: Fixed Go/);
  const { role, pins } = JSON.parse(runFile(repo, run, "results/TASK-check-fix.1.json"));
  assert.deepEqual([role, pins.map(({ path }) => path)], ["qa-engineer", ["api/main.go", "core/lib.rs"]]);
  repo.team("land");
  assert.equal(repo.read("core/lib.rs"), "fixed\n");
  repo.team("verify");
});

test("build-fix can be taken when the checks fail on the joined work", (t) => {
  const repo = templated(t, "delivery", {
    "TASK-api.1": { files: { "api/a.js": "fixed\n" } },
    "TASK-later.1": broken,
    "TASK-fix-build.1": { files: { "api/a.js": "fixed again\n" } },
  });
  const later = { ...ENGINEER, id: "TASK-later", needs: ["TASK-api"], checks: [] };
  assert.equal(repo.exits(3, "run", repo.plan([ENGINEER, later])).question.reason, "checks-failed");
  assert.equal(repo.team("do", "build-fix").state, "complete");
});
