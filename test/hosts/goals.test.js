import assert from "node:assert/strict";
import { test } from "node:test";
import { project, repository, review, work } from "../support/sandbox.js";
import { exec, exits, withHosts } from "./support/hosts.js";
import { failure, result, TOKENS, write } from "./support/model.js";

const GOAL = 'add "rate limiting" to the API,  and don\'t touch $HOME\n限流';
const PLANNING = "# Draft a plan";
const PLAN = {
  goal: "Limit the rate",
  tasks: [work("api", { checks: ["test -f api/limit.js"] }), review("check", ["api"])],
};

const storedPlan = (repo, run) =>
  JSON.parse(repo.git("show", `team/run/${run}:.team-orchestrator/runs/${run}/plan.json`));

for (const host of ["claude", "codex"]) {
  test(`${host}: a sentence becomes a landed run, in a repository that was no project`, async (t) => {
    const repo = repository(t);
    const model = await withHosts(t, repo, [host]);
    const broken = { ...PLAN, tasks: [work("api", { role: "wizard" })] };
    const planner = model.on(PLANNING, write("notes.md", "mine\n"), result({ plan: broken }), result({ plan: PLAN }));
    const builder = model.on("# TASK-api", write("api/limit.js", "limit(5);\n"), result({ summary: "Add a limit" }));
    model.on("# TASK-check", result({ summary: "Sound", verdict: "pass" }));

    const { status, stdout, stderr } = await exec(repo, "team", ["run", GOAL, "--json"]);
    assert.equal(status, 0, stdout + stderr);
    const { run, usage, planning } = JSON.parse(stdout);
    assert.match(
      stderr,
      /Plan: Limit the rate\n.*TASK-api.*\n +write: api\/\*\*\n +suggestedChecks: test -f api\/limit.js/,
    );
    assert.match(planner[1].toolOutput, /No such tool|read-only sandbox/);
    assert.match(planner[2].text, /was refused[\s\S]*wizard/);
    assert.equal(storedPlan(repo, run).instruction, GOAL);
    assert.match(builder[0].text, /Make the change that your sheet asks for/);
    assert.doesNotMatch(builder[0].text, /team finish|Draft a plan/);
    assert.equal(usage.inputTokens, 3 * TOKENS.input);
    assert.equal(planning.outputTokens, 3 * TOKENS.output);
    assert.equal(usage.costUsd > 0, host === "claude");

    const asked = model.requests.length;
    assert.equal((await exits(repo, 0, "run", GOAL)).run, run);
    assert.equal(model.requests.length, asked);
    repo.team("land");
    assert.equal(repo.read("api/limit.js"), "limit(5);\n");
    assert.equal(repo.git("status", "--porcelain"), "");
    assert.ok(!repo.has("../app.team"));
  });
}

test("a planner's questions start nothing, and the answers are kept beside the goal", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo);
  model.on(PLANNING, result({ questions: ["Per user or per address?"], plan: PLAN }));
  const waiting = await exits(repo, 3, "run", "add rate limiting", "--budget", "5");
  assert.deepEqual(waiting.questions, ["Per user or per address?"]);
  assert.equal(repo.git("branch", "--list", "team/*"), "");

  const planner = model.on(PLANNING, result({ plan: PLAN }));
  model.on("# TASK-api", write("api/limit.js", "1\n"), result({ summary: "Limit" }));
  model.on("# TASK-check", result({ summary: "Sound", verdict: "pass" }));
  assert.match(waiting.next, /--budget 5/);
  const pasted = await exec(repo, "sh", ["-c", waiting.next.replace("Your answer", "Per user.")]);
  assert.equal(pasted.status, 0, pasted.stderr);
  assert.match(planner[0].text, /Per user or per address\?\n> Answer: Per user\./);
  assert.equal(
    storedPlan(repo, repo.team("status").run).instruction,
    "add rate limiting\n\nThe planner asked: Per user or per address?\nAnswer: Per user.",
  );
});

test("--quick implements and reviews without a planner", async (t) => {
  const repo = repository(t);
  const model = await withHosts(t, repo);
  model.on("# TASK-build", write("README.md", "# Fixed\n"), result({ summary: "Fix the title" }));
  model.on("# TASK-review", result({ summary: "Sound", verdict: "pass" }));
  const { files, verdicts } = await exits(
    repo,
    0,
    "run",
    "fix the title",
    "--quick",
    "--check",
    "grep -q Fixed README.md",
  );
  assert.deepEqual(
    files.map(({ path }) => path),
    ["README.md"],
  );
  assert.deepEqual(
    verdicts.map(({ outcome }) => outcome),
    ["pass"],
  );
  assert.ok(!model.requests.some(({ text }) => text.includes(PLANNING)));
});

test("team plan only drafts, and its file can be started", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo);
  const head = repo.git("rev-parse", "HEAD");
  model.on(PLANNING, result({ plan: PLAN }));
  await exits(repo, 0, "plan", GOAL, "-o", "plan.yaml");
  assert.equal(repo.git("for-each-ref", "--format=%(objectname)"), head);
  repo.paste(repo.refused("PLAN_EXISTS", "plan", GOAL, "-o", "plan.yaml"));
  assert.equal(storedPlan(repo, repo.team("start", "plan.yaml").run).instruction, GOAL);
});

test("a draft that stays invalid, or a planner that fails, starts no run", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["codex"]);
  const withCommand = result({ plan: { goal: "x", tasks: [work("api", { run: "touch ran" })] } });
  const withHost = result({ plan: { goal: "x", tasks: [work("api", { host: "claude" })] } });
  const planner = model.on(PLANNING, withHost, withCommand, withCommand, failure(400, "Out of credit"));
  const { error } = await exits(repo, 1, "run", "do the thing");
  assert.deepEqual([error.code, error.problems[0].code, planner.length], ["DRAFT_INVALID", "DRAFT_RUNS", 3]);
  assert.match(planner[1].text, /the program claude was not found/);
  const { error: failed } = await exits(repo, 1, "run", "do the thing");
  assert.deepEqual([failed.code, failed.detail], ["PLANNER_FAILED", "Out of credit"]);
  assert.match(repo.paste(failed), /Out of credit/);
  assert.equal(repo.git("branch", "--list", "team/*"), "");
});
