import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { runFile, templated } from "../support/workflow.js";

const ARTIFACTS = ["prd", "delivery-plan", "arch-design", "execute-log", "test-plan", "release-plan"];
const DESIGNERS = ["architect", "ui-ux-designer", "frontend-engineer", "backend-engineer"];
const rejection = (task) => ({
  verdict: "no-go",
  result: { verdict: "rework", issues: [{ message: "The total ignores tax", task }] },
});

test("a full-stack feature goes from intake to release, lands and verifies", (t) => {
  const repo = templated(t, "delivery", {
    ...Object.fromEntries(DESIGNERS.map((role) => [`TASK-design-${role}.1`, { meets: ["design", 4] }])),
    "TASK-backend-orders.1": { meets: ["backend", 2], files: { "orders/total.js": "net\n" } },
    "TASK-backend-orders.2": { files: { "orders/total.js": "net + tax\n" } },
    "TASK-backend-billing.1": {
      meets: ["backend", 2],
      blocked: true,
      result: { summary: "Two currencies are in use" },
    },
    "TASK-escalation": { result: { summary: "Bill in euros only" } },
    "TASK-backend-billing.2": { files: { "billing/invoice.js": "euros\n" } },
    "TASK-frontend-cart.1": { files: { "web/cart.js": "cart\n" } },
    "TASK-qa.1": rejection("TASK-backend-orders"),
  });
  const parts = ["backend:orders=orders/**", "backend:billing=billing/**", "frontend:cart=web/**"];
  const options = ["--trait", "full-stack", "--with", "ui-ux-designer", ...parts.flatMap((part) => ["--part", part])];
  const { run, state, tasks } = repo.team("do", "deliver", "Add a checkout", ...options);
  assert.equal(state, "complete");

  const record = (name) => JSON.parse(runFile(repo, run, `results/${name}.json`));
  const named = (prefix) => tasks.map(({ id }) => id).filter((id) => id.startsWith(`TASK-${prefix}-`));
  assert.equal(named("challenge").length, 6);
  assert.deepEqual(
    record("TASK-requirements.1").result.resolutions.map(({ id }) => id),
    named("challenge")
      .map((id) => `CHALLENGE-${id.slice(5)}-1.1`)
      .flatMap((id) => [id.replace("CHALLENGE", "FINDING"), id]),
  );
  const events = repo.events();
  for (const group of [named("design"), named("backend")]) {
    const lastClaim = Math.max(...group.map((id) => events.indexOf(`claim ${id}`)));
    assert.ok(lastClaim < Math.min(...group.map((id) => events.indexOf(`handoff ${id}`))), `${group} ran at once`);
  }
  assert.equal(named("design").length, 4);
  assert.deepEqual([record("TASK-qa.1").outcome, record("TASK-qa.2").outcome], ["rework", "pass"]);

  const pinned = (name) => record(name).pins.map(({ path }) => path.split("/").slice(3).join("/"));
  for (const name of ["TASK-backend-orders.1", "TASK-frontend-cart.1", "TASK-qa.1"])
    for (const path of ["arch-design.md", ...DESIGNERS.slice(1).map((role) => `design/${role}.md`)])
      assert.ok(pinned(name).includes(path), `${name} pins ${path}`);

  const [ruling] = named("escalation");
  assert.equal(record(`${ruling}.1`).role, "tech-lead");
  assert.match(runFile(repo, run, `handoffs/${ruling}.1.md`), /Two currencies are in use/);
  assert.match(runFile(repo, run, "handoffs/TASK-backend-billing.2.md"), /Bill in euros only/);
  assert.ok(!events.some((event) => event.startsWith("pause")), "the person was never asked");

  repo.team("land");
  assert.equal(repo.read("orders/total.js"), "net + tax\n");
  const folder = readdirSync(repo.path("docs/artifacts")).find((name) => name.includes("add-a-checkout"));
  for (const name of ARTIFACTS) {
    assert.match(repo.read(`docs/artifacts/${folder}/${name}.md`), new RegExp(`^artifact: ${name}$`, "m"));
    assert.ok(repo.read("docs/artifacts/INDEX.md").includes(`(${folder}/${name}.md)`));
  }
  assert.equal(repo.git("status", "--porcelain"), "");
  repo.team("verify");
  repo.team("export", "--output", "../run.evidence");
  repo.at("..").team("verify", "run.evidence");
});

test("one run goes phase by phase, and no phase can be skipped", (t) => {
  const repo = templated(t, "delivery");
  repo.paste(repo.refused("STEP_NOT_DUE", "do", "team-plan", "--trait", "ui"));
  repo.paste(repo.refused("REQUEST_MISSING", "do", "team-intake"));
  const { run } = repo.team("do", "team-intake", "Rename the button");
  const following = (line) => Array.from(repo.sh(line).matchAll(/^ {2}team do (\S+) --run/gm), ([, step]) => step);
  assert.deepEqual(following("team do handoff"), ["team-plan"]);
  const unchosen = repo.refused("BAD_CHOICE", "do", "team-plan");
  assert.deepEqual(unchosen.codes, ["CHOICE_MISSING"]);
  assert.match(unchosen.detail, /--trait unclear-scope/);
  assert.deepEqual(repo.refused("BAD_CHOICE", "do", "team-plan", "--shared").codes, ["SHARED_TOO_LATE"]);
  assert.match(repo.sh("team do /team-plan --trait unclear-scope"), /can follow:\n {2}team do handoff --run RUN-\w+$/);
  assert.match(repo.refused("STEP_NOT_DUE", "do", "team-execute").summary, /open run: handoff$/);
  repo.paste(repo.refused("STEP_TAKEN", "do", "team-plan", "--trait", "ui"));
  repo.team("do", "handoff");
  repo.refused("STEP_NOT_DUE", "do", "team-review");
  repo.team("do", "multi-frontend", "Keep the old colour", "--part", "frontend:home=web/**");
  assert.match(runFile(repo, run, "handoffs/TASK-frontend-home.1.md"), /The person adds: Keep the old colour/);
  repo.refused("STEP_NOT_DUE", "do", "team-release");
  assert.deepEqual(following("team do handoff"), ["team-review"]);
  repo.paste(repo.refused("STEP_OWED", "land"));
  repo.paste(repo.refused("STEP_PASSED", "do", "team-execute"));
  assert.deepEqual(following("team do handoff"), ["team-release"]);
  const done = repo.team("do", "team-release");
  assert.deepEqual([done.run, done.state], [run, "complete"]);
  assert.ok(done.tasks.every(({ attempt }) => attempt === 1));
  repo.team("land");
  assert.match(repo.read("docs/artifacts/INDEX.md"), /\| Rename the button \| complete \(team-release\) \|/);
  repo.team("verify");
});

test("a no-go verdict blocks the release, and the third rejection goes to tech-lead, then the person", (t) => {
  const reject = rejection("TASK-backend-main");
  const repo = templated(t, "delivery", {
    "TASK-qa.1": { verdict: "no-go" },
    "TASK-qa.2": reject,
    "TASK-qa.3": reject,
    "TASK-qa.4": reject,
    "TASK-escalation": { result: { verdict: "blocked", questions: ["Drop the feature?"] } },
  });
  const options = ["--trait", "unclear-scope", "--part", "backend:main=src/**"];
  const first = repo.exits(3, "do", "deliver", "Add tax", ...options);
  assert.match(JSON.stringify(first.question), /says no-go/);
  assert.equal(repo.states().release, "pending");
  repo.refused("RUN_UNFINISHED", "land");
  repo.refused("RUN_PAUSED", "do", "code-review");

  repo.team("release", "TASK-qa");
  repo.team("resume");
  const second = repo.exits(3, "run");
  assert.match(JSON.stringify(second.question), /Drop the feature/);
  const { attempt } = second.tasks.find(({ id }) => id === "TASK-backend-main");
  assert.deepEqual([attempt, repo.states().release], [3, "pending"]);
  assert.deepEqual(repo.team("next").tasks, []);
});

test("/plan before intake returns to the same run, and its notes reach the delivery plan", (t) => {
  const repo = templated(t, "delivery");
  const { run } = repo.team("do", "plan", "Split the work on tax");
  assert.equal(repo.team("do", "team-intake", "Add tax", "--trait", "unclear-scope").run, run);
  assert.equal(repo.team("do", "team-plan").run, run);
  const plan = JSON.parse(runFile(repo, run, "plan.json"));
  assert.deepEqual([plan.goal, plan.instruction, plan.maxRework], ["Add tax", "Split the work on tax\n\nAdd tax", 3]);
  assert.match(runFile(repo, run, "results/TASK-plan.1.json"), /notes-plan\.md/);
  repo.team("verify");

  const other = repo.team("do", "team-intake", "Add a cart", "--no-agents").run;
  assert.notEqual(other, run);
});

test("/plan can also return to a handoff, and intake then needs no second request", (t) => {
  const repo = templated(t, "delivery");
  const { run } = repo.team("do", "plan", "Add tax", "--no-agents");
  for (const step of ["handoff", "team-intake"]) assert.equal(repo.team("do", step, "--no-agents").run, run);
});

test("/harness-audit needs no open run, writes to docs/memory/, and can be taken again", (t) => {
  const repo = templated(t, "delivery");
  const { run } = repo.team("do", "harness-audit");
  const again = repo.team("do", "harness-audit");
  assert.deepEqual([again.run, again.tasks.length], [run, 4]);
  repo.team("land");
  assert.ok(repo.has("docs/memory/harness-audit.md"));
});

test("steps that are given at once all join the run", async (t) => {
  const repo = templated(t, "delivery");
  repo.team("do", "team-intake", "Add tax", "--no-agents");
  const steps = ["plan", "tdd", "code-review", "verify"];
  const ends = await Promise.all(steps.map((step) => repo.spawn("do", step, "--no-agents").ended));
  for (const { status, stderr } of ends) assert.equal(status, 0, stderr);
  for (const step of steps) assert.equal(repo.states()[`notes-${step}`], "pending");
});
