import assert from "node:assert/strict";
import { test } from "node:test";
import { Forger } from "../support/forgery.js";
import { gate, project, review, started, work } from "../support/sandbox.js";
import { templated } from "../support/workflow.js";

const TASKS = [work("api"), review("check", ["api"]), gate("ship", ["check"])];

function completed(t, options) {
  const repo = started(t, TASKS, options);
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.approve("TASK-ship");
  return repo;
}

function modes(repo, ...args) {
  return repo.team("verify", ...args).runs.map(({ mode, reason }) => reason ?? mode);
}

function brokenRule(repo, ...args) {
  const { rule, commit } = repo.refused("VERIFY_FAILED", "verify", ...args);
  return [rule, commit];
}

test("a landed run verifies from history alone, whatever is committed later", (t) => {
  const repo = completed(t);
  const { commit } = repo.team("land");
  repo.git("branch", "-D", repo.branch);
  repo.commit({ "api/main.js": "later\n" });
  const [report, ...others] = repo.team("verify").runs;
  assert.deepEqual([report.mode, report.landing, report.events, others], ["history", commit, 8, []]);
  assert.deepEqual(modes(repo, repo.id), ["history"]);
  assert.deepEqual(modes(repo, `${commit}^`), []);
  repo.paste(repo.refused("NOTHING_TO_VERIFY", "verify", "nowhere"));
  repo.refused("UNKNOWN_RUN", "verify", "--run", "RUN-000000000000");

  const path = `.team-orchestrator/landed/${repo.id}.json`;
  const edit = repo.write({ [path]: repo.read(path).replace("Test User", "Someone Else") });
  edit.git("commit", "-qam", "tidy", "--no-verify");
  const error = repo.refused("VERIFY_FAILED", "verify");
  assert.deepEqual([error.rule, error.commit], ["RECORD_EDITED", repo.git("rev-parse", "HEAD")]);
  assert.match(repo.paste(error), /landed\/RUN-/);
});

test("after a squash, a rebase or a shallow clone it checks records and pins, and says so", async (t) => {
  const repo = completed(t);
  const forger = new Forger(repo);
  const base = repo.commit({ "NEWS.md": "news\n" });
  const squash = forger.squashBranch();
  assert.deepEqual(modes(repo, "main"), ["history"], "the run's branch still has the events");
  repo.git("branch", "-D", repo.branch);
  repo.commit({ "api/main.js": "later\n" });
  assert.equal(repo.team("verify").runs[0].landing, squash);
  assert.match(repo.sh("team verify"), /records only.*\n.*all that could be checked/);

  const tasks = (change) => (holder) => ({ ...holder, tasks: change(holder.tasks) });
  for (const [rule, change] of [
    ["PIN_LAPSED", { files: { "api/main.js": "evil\n" } }],
    ["RECORD_MALFORMED", { records: { "results/TASK-ship.1.json": null } }],
    ["RECORD_WRONG", { records: { "results/TASK-check.1.json": (record) => ({ ...record, outcome: "rework" }) } }],
    ["NOT_FINISHED", { records: { "state.json": tasks((all) => all.filter(({ id }) => id !== "TASK-check")) } }],
    ["OUT_OF_SCOPE", { records: { "plan.json": tasks(([api, ...rest]) => [{ ...api, write: ["x"] }, ...rest]) } }],
    ["OTHER_PROJECT", { records: { "run.json": (header) => ({ ...header, project: "PROJ-000000000000" }) } }],
  ]) {
    await t.test(`a squash that breaks ${rule}`, () => {
      const forged = forger.copy(squash, change);
      assert.deepEqual(brokenRule(repo, forged), [rule, forged]);
    });
  }

  await t.test("a rebase", () => {
    repo.git("-c", "core.hooksPath=/dev/null", "rebase", "-q", base, forger.tip);
    assert.deepEqual(modes(repo), ["rewritten"]);
  });

  await t.test("a shallow clone", () => {
    repo.git("branch", "merged", forger.landing(forger.tip));
    const clone = (name, branch, depth) => {
      repo.git("clone", "-q", `--depth=${depth}`, "-b", branch, `file://${repo.root}`, `../${name}`);
      return repo.at(`../${name}`);
    };
    const [late] = clone("late", "main", 1).team("verify").runs;
    assert.deepEqual([late.reason, late.landing, late.changedSince], ["shallow", undefined, ["api/main.js"]]);
    repo.git(
      "branch",
      "-f",
      "merged",
      forger.commit(`${forger.tip}^{tree}`, [`${base}^`, forger.tip], `land\n\nTeam-Run: ${repo.id}`),
    );
    assert.deepEqual(modes(clone("one", "merged", 1)), ["shallow"]);
    const three = clone("three", "merged", 3);
    assert.deepEqual(modes(three), ["shallow"]);
    three.git("fetch", "-q", "--unshallow");
    assert.deepEqual(modes(three), ["history"]);
  });
});

test("a landing merge may neither change pins, add changes of its own, nor come early", (t) => {
  const repo = completed(t);
  const forger = new Forger(repo);
  const honest = forger.landing(forger.tip);
  assert.deepEqual(modes(repo, honest), ["history"]);
  for (const [rule, merge] of [
    ["PIN_LAPSED", forger.copy(honest, { files: { "api/main.js": "evil\n" } })],
    ["MERGE_ADDS", forger.copy(honest, { files: { "evil.js": "x" } })],
    ["MERGE_ADDS", forger.copy(honest, { files: { "docs/artifacts/.gitattributes": "* filter=evil\n" } })],
    ["NOT_FINISHED", forger.landing(forger.at("handoff", "api"))],
  ]) {
    assert.deepEqual(brokenRule(repo, merge), [rule, merge]);
  }

  const other = forger.copy(forger.tip, { records: { "event.json": (event) => ({ ...event, by: "Someone Else" }) } });
  const again = forger.copy(forger.landing(other), { parents: [honest, other] });
  assert.deepEqual(brokenRule(repo, again), ["RECORD_EDITED", again], "a second history cannot replace the landed one");
});

test("the pull-request check judges what the merge would give", (t) => {
  const repo = completed(t);
  const forger = new Forger(repo);
  const on = (parent, files) => forger.move(parent, parent, { files, message: () => "fix: more" });
  assert.deepEqual(modes(repo, "--base", "main", repo.branch), ["history"]);
  assert.deepEqual(repo.team("verify", "--base", "main", on(forger.tip, { "b.js": "x" })).outside, ["b.js"]);
  assert.deepEqual(modes(repo, "--base", "main", on("main", { "b.js": "x" })), []);
  assert.equal(brokenRule(repo, "--base", "main", on(forger.tip, { "api/main.js": "evil\n" }))[0], "PIN_LAPSED");
  assert.equal(brokenRule(repo, "--base", "main", forger.at("gate"))[0], "NOT_FINISHED");
  assert.equal(brokenRule(repo, "--base", on("main", { "api/main.js": "theirs\n" }), repo.branch)[0], "PIN_LAPSED");

  const before = repo.git("rev-parse", "main");
  repo.team("land");
  repo.start(TASKS);
  repo.deliver("TASK-api", { "api/main.js": "two\n" });
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.approve("TASK-ship");
  repo.team("land");
  assert.deepEqual(
    modes(repo, "--base", before),
    ["history", "history"],
    "a second run may change what the first pinned",
  );
});

test("a commit cannot come in as the base of a sync and land", (t) => {
  const repo = started(t, [work("api")]);
  const forger = new Forger(repo);
  const evil = forger.move("main", "main", { files: { "evil.js": "x" }, message: () => "chore: nothing" });

  repo.team("sync", "--base", evil);
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  const synced = new Forger(repo);
  assert.equal(brokenRule(repo, "--base", "main", repo.branch)[0], "BASE_ABANDONED");
  assert.equal(brokenRule(repo, synced.landing(synced.tip))[0], "BASE_ABANDONED");

  const base = repo.commit({ "NEWS.md": "news\n" });
  const cover = synced.move(synced.at("sync"), synced.at("sync"), {
    parents: [synced.at("sync"), base],
    files: { "NEWS.md": "news\n" },
    records: {
      "event.json": (event) => ({ ...event, base }),
      "state.json": (state) => ({ ...state, sequence: 2, changedAt: 2, syncedTo: base }),
    },
  });
  assert.deepEqual(brokenRule(repo, cover), ["BASE_LEFTOVER", cover]);
});

test("a run that stops before a phase that its workflow requires cannot be merged by hand", (t) => {
  const repo = templated(t, "delivery");
  repo.id = repo.team("do", "team-intake", "Rename the button").run;
  repo.team("do", "team-plan", "--trait", "unclear-scope");
  repo.team("do", "handoff");
  repo.team("do", "multi-frontend", "--part", "frontend:home=web/**");
  const forger = new Forger(repo);
  assert.equal(repo.team("verify").runs[0].state, "complete");
  assert.equal(brokenRule(repo, forger.landing(forger.tip))[0], "STEP_OWED");
  assert.equal(brokenRule(repo, "--base", "main", forger.tip)[0], "STEP_OWED");
});

test("another client's formatting and further trailers verify", (t) => {
  const repo = started(t, TASKS);
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  const forger = new Forger(repo);
  const reversed = (value) => Object.fromEntries(Object.entries(value).reverse());
  const records = { "event.json": reversed, "state.json": reversed, "results/TASK-api.1.json": reversed };
  const message = (text) => `${text.replace(/.*/, "Other words")}\nSigned-off-by: Test User <user@example.com>`;
  forger.setBranch(forger.copy(forger.tip, { records, message }));
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  assert.deepEqual(modes(repo), ["history"]);
});

test("a state folder copied into another repository does not verify there", (t) => {
  const repo = started(t, [work("api")]);
  const forger = new Forger(repo);
  const base = forger.commit("main^{tree}", [], "copied");
  const header = (value) => ({ ...value, base: { commit: base } });
  const start = forger.move(forger.tip, base, { records: { "run.json": header } });
  assert.equal(brokenRule(repo, start)[0], "OTHER_PROJECT");
});

test("a SHA-256 repository verifies, and export names the way to keep its run", (t) => {
  const repo = project(t, { initArguments: ["--object-format=sha256"] });
  repo.start([work("api")]);
  repo.deliver("TASK-api", { "api/main.js": "one\n" });
  repo.team("land");
  assert.deepEqual(modes(repo), ["history"]);
  repo.paste(repo.refused("EVIDENCE_SHA256", "export"));
});

test("records alone show a write to configuration, or to a review's document, under a wide scope", (t) => {
  const check = review("check", ["api"], { outputs: ["docs/check.md"] });
  const repo = started(t, [
    work("api", { write: ["api", "AGENTS.md"] }),
    check,
    work("docs", { needs: ["TASK-check"] }),
  ]);
  repo.deliver("TASK-api", { "api/a": "1", "AGENTS.md": "Be brief\n" });
  repo.deliver("TASK-check", { "docs/check.md": "Fine\n" }, "--verdict", "pass");
  repo.deliver("TASK-docs", { "docs/use.md": "Use it\n" });
  const forger = new Forger(repo);
  const squash = forger.squashBranch();
  repo.git("branch", "-D", repo.branch);
  assert.deepEqual(modes(repo), ["rewritten"]);
  for (const [rule, id, change] of [
    ["CONFIGURATION_PATH", "TASK-api", { write: ["**"] }],
    ["REVIEW_DOCUMENT", "TASK-check", { outputs: ["docs/check.md", "docs/use.md"] }],
  ]) {
    const edit = (plan) => ({
      ...plan,
      tasks: plan.tasks.map((task) => (task.id === id ? { ...task, ...change } : task)),
    });
    const forged = forger.copy(squash, { records: { "plan.json": edit } });
    assert.deepEqual(brokenRule(repo, forged), [rule, forged]);
  }
});
