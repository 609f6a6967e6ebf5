import assert from "node:assert/strict";
import { relative } from "node:path";
import { test } from "node:test";
import { project, review, work } from "../support/sandbox.js";
import { attempt, runFile, templated } from "../support/workflow.js";

const task = (name, role, more) => ({ id: `TASK-${name}`, role, goal: `Do ${name}`, ...more });
const PRD = task("prd", "product-manager", { inputs: ["README.md"], outputs: ["$TEAM_ARTIFACTS/prd.md"] });

function delivery(t, tasks, plan) {
  const repo = templated(t, "delivery");
  repo.start(tasks, plan);
  return repo;
}

test("one refusal names the unknown next role, the empty PRD and the missing challenge", (t) => {
  const repo = delivery(t, [task("ask", "tech-lead"), { ...PRD, needs: ["TASK-ask"] }]);
  attempt(repo, "TASK-ask").submit().team("finish");
  const { refusal, skeletons, submit, result } = attempt(repo, "TASK-prd");
  const codes = refusal({ handoffTo: "wizard", challenges: [] }, skeletons);
  assert.deepEqual(codes, ["CHALLENGE_MISSING", "RECEIVER_REFUSED", ...Array(5).fill("SECTION_EMPTY")]);
  assert.deepEqual(refusal({ handoffTo: "qa-engineer", fields: result.fields.slice(1) }), [
    "FIELD_MISSING",
    "RECEIVER_REFUSED",
  ]);
  const [challenge] = result.challenges;
  const challenges = [
    { ...challenge, about: "the weather" },
    { ...challenge, resolution: undefined },
    { ...challenge, verdict: "escalate" },
  ];
  assert.deepEqual(refusal({ challenges }), ["CHALLENGE_SUBJECT", "CHALLENGE_UNRESOLVED", "UNSETTLED"]);
  assert.equal(submit().team("finish").state, "complete");
});

test("a no-go verdict never passes, however it is written", (t) => {
  const release = task("release", "devops-engineer", { outputs: ["$TEAM_ARTIFACTS/release-plan.md"] });
  const repo = delivery(t, [release]);
  const { refusal, files, submit } = attempt(repo, "TASK-release");
  const [[path, text]] = Object.entries(files);
  const saying = (verdict) => ({ [path]: text.replace(/^go$/m, verdict) });
  for (const verdict of [
    "no-go",
    "**NO GO**: the migration fails",
    "go / no-go",
    "不放行",
    "go\n\n## Verdict\n\nNo-Go",
  ])
    assert.deepEqual(refusal({}, saying(verdict)), ["VERDICT_BLOCKS"], verdict);
  for (const verdict of ["not go", "good enough"])
    assert.deepEqual(refusal({}, saying(verdict)), ["VERDICT_UNCLEAR"], verdict);
  const passing = saying("**Verdict:** Conditional. There is no good reason to wait.\n\nThe earlier no-go is mended.");
  assert.equal(submit({}, passing).team("finish").state, "complete");
});

test("each result that a sheet shows passes its own validator", (t) => {
  const repo = delivery(t, [
    task("ui", "frontend-engineer", { write: ["web/**"] }),
    task("qa", "qa-engineer", { reviews: ["TASK-ui"], outputs: ["$TEAM_ARTIFACTS/test-plan.md"] }),
  ]);
  const verbatim = ({ tree, files }, result) =>
    tree.write({ ...files, [relative(tree.root, tree.claim.result)]: JSON.stringify(result) }).team("finish").outcome;
  const ui = attempt(repo, "TASK-ui");
  assert.ok(ui.example.fields.some(({ name }) => name === "accessibility"));
  const sheet = ui.tree.read(relative(ui.tree.root, ui.tree.claim.sheet));
  assert.match(sheet, /these follow you:\n\n- TASK-qa \(qa-engineer\): Do qa\n/);
  assert.doesNotMatch(sheet, /prd\.md/, "a document that it cannot write");
  assert.equal(verbatim(ui, ui.example), "done");
  const qa = attempt(repo, "TASK-qa");
  assert.equal(verbatim(qa, qa.example), "rework");
  const again = attempt(repo, "TASK-ui");
  assert.equal(verbatim(again, again.blocked), "blocked");
});

test("a valid handoff passes with CRLF line ends, a BOM, and Chinese or numbered headings", (t) => {
  const repo = delivery(t, [PRD]);
  const { tree, files, result, refusal } = attempt(repo, "TASK-prd");
  const [[path, text]] = Object.entries(files);
  const faults = [
    [text.replace("## Scope", "```\n## Scope\n```"), "SECTION_MISSING"],
    [text.replace(/(## Scope\n\n).*/, "$1- [ ] TBD\n\n### In scope\n\n---"), "SECTION_EMPTY"],
    [text.replace("role: product-manager", "role: tech-lead"), "NOT_A_CHOICE"],
    [text.replace(/date: .*/, "date: 2027-02-30"), "FRONT_NOT_A_DATE"],
    [text.replace(/status: .*/, "status:"), "FRONT_KEY_MISSING"],
  ];
  for (const [faulty, code] of faults) assert.deepEqual(refusal({}, { [path]: faulty }), [code]);

  const saved = (content) => `\ufeff${content.replaceAll("\n", " \r\n")}`;
  const document = text
    .replace("## Background", "## 一、背景")
    .replace("## Goals and success criteria", "## 2. GOALS & Success Criteria")
    .replace("## Risks and dependencies", "Risks and dependencies\n---")
    .replace("## Scope", "## **范围**（Scope）\n\n### In")
    .replace("status: draft", "Status: Approved");
  tree.write({
    [path]: saved(document),
    [relative(tree.root, tree.claim.result)]: saved(JSON.stringify(result, null, 2)),
  });
  assert.equal(tree.team("finish").state, "complete");
});

test("a caller must take up each finding by its id, also in a project without a workflow", (t) => {
  const repo = project(t);
  repo.start([
    task("tip", "reviewer", { advises: ["TASK-api"] }),
    work("api", { needs: ["TASK-tip"] }),
    review("check", ["api"]),
  ]);
  attempt(repo, "TASK-tip")
    .submit({ findings: ["Bound the queue"], issues: [{ message: "Log less" }] })
    .team("finish");
  const { sheet, refusal, submit } = attempt(repo, "TASK-api");
  assert.match(sheet, /- FINDING-tip-1.1: Bound the queue\n- FINDING-tip-1.2: Log less/);
  const resolutions = ["FINDING-tip-1.1", "FINDING-tip-9.9"].map((id) => ({ id, resolution: "Done" }));
  assert.deepEqual(refusal({ resolutions }), ["POINT_UNRESOLVED", "POINT_UNKNOWN"]);
  assert.equal(submit().team("finish").outcome, "done");
});

test("a participant must challenge, and the plan waits for every resolution", (t) => {
  const repo = templated(t, "delivery");
  repo.team("do", "team-intake", "Add tax");
  repo.team("do", "team-plan", "--trait", "unclear-scope", "--no-agents");
  const [first, ...others] = repo.team("next").tasks.map(({ id }) => attempt(repo, id));
  assert.deepEqual(first.refusal({ challenges: [] }), ["CHALLENGE_MISSING"]);
  for (const each of [first, ...others]) each.submit({ findings: [] }).team("finish");
  const { refusal, result } = attempt(repo, "TASK-requirements");
  assert.equal(result.resolutions.length, 3);
  assert.deepEqual(refusal({ resolutions: result.resolutions.slice(1) }), ["POINT_UNRESOLVED"]);
  const resolutions = result.resolutions.map((each) => ({ ...each, verdict: "request-changes" }));
  assert.deepEqual(refusal({ resolutions }), ["UNSETTLED"]);
});

test("a plan written by hand is held to the same map", (t) => {
  const repo = templated(t, "delivery");
  const codesOf = (...tasks) => repo.refused("INVALID_PLAN", "start", repo.plan(tasks)).codes;
  const intake = (more) => task("a", "tech-lead", { step: "team-intake", ...more });
  const adviser = (role, more) => task("tip", role, { advises: ["TASK-a"], ...more });
  assert.deepEqual(codesOf(task("a", "code-reviewer")), ["ADVISER_OWNS"]);
  assert.deepEqual(codesOf(adviser("code-reviewer"), intake({ needs: ["TASK-tip"] })), ["CALL_NOT_ALLOWED"]);
  assert.deepEqual(codesOf(adviser("planner", { outputs: ["docs/a.md"] }), intake({ needs: ["TASK-tip"] })), [
    "ADVISER_ACTS",
  ]);
  assert.deepEqual(codesOf(intake(), adviser("planner", { needs: ["TASK-a"] })), ["ADVICE_UNHEARD"]);
  assert.deepEqual(codesOf(intake({ role: "architect" })), ["NOT_STEP_OWNER"]);
  assert.deepEqual(codesOf(task("a", "backend-engineer", { step: "team-execute" })), ["STEP_TOO_EARLY"]);
  assert.deepEqual(codesOf(PRD, task("b", "devops-engineer", { needs: ["TASK-prd"] })), ["HANDOFF_NOT_ALLOWED"]);
});

test("an escalation states its fields, goes to tech-lead, and reaches the person after the limit", (t) => {
  const repo = delivery(t, [task("api", "backend-engineer", { write: ["api/**"] })]);
  for (const round of [1, 2]) {
    const { refusal, submit, blocked } = attempt(repo, "TASK-api");
    assert.deepEqual(refusal({ ...blocked, fields: blocked.fields.slice(1) }), ["FIELD_MISSING"]);
    assert.equal(submit(blocked).team("finish").state, "active");
    const { tasks } = repo.team("next");
    assert.deepEqual(
      tasks.map(({ role }) => role),
      ["tech-lead"],
    );
    attempt(repo, tasks[0].id)
      .submit({ summary: `Ruling ${round}` })
      .team("finish");
  }
  const last = attempt(repo, "TASK-api");
  assert.match(last.sheet, /Ruling 1.*Ruling 2/s);
  assert.equal(last.submit({ verdict: "blocked", questions: ["Which?"] }).team("finish").state, "paused");
  repo.team("verify");
});

test("verify holds a recorded handoff to the run's rules", (t) => {
  const repo = delivery(t, [PRD]);
  attempt(repo, "TASK-prd").submit().team("finish");
  repo.team("verify");
  // The same history under a rule that it breaks, as a client that skips the check would have written it.
  const path = `.team-orchestrator/runs/${repo.id}/run.json`;
  const header = JSON.parse(runFile(repo, repo.id, "run.json"));
  header.workflow.rules.documents.prd.sections.push({ heading: ["Budget"] });
  repo.write({ "../run.json": `${JSON.stringify(header, null, 2)}\n` });
  const blob = repo.git("hash-object", "-w", "../run.json");
  const forger = repo.at(".", { GIT_INDEX_FILE: repo.path("../index") });
  let tip = repo.git("rev-parse", "HEAD");
  for (const commit of repo.git("rev-list", "--reverse", `HEAD..${repo.branch}`).split("\n")) {
    forger.git("read-tree", commit);
    forger.git("update-index", "--cacheinfo", `100644,${blob},${path}`);
    tip = repo.git(
      "commit-tree",
      forger.git("write-tree"),
      "-p",
      tip,
      "-m",
      repo.git("log", "-1", "--format=%B", commit),
    );
  }
  repo.git("update-ref", `refs/heads/${repo.branch}`, tip);
  assert.match(JSON.stringify(repo.exits(1, "verify")), /SECTION_MISSING/);
});

test("a run keeps the rules that it started with", (t) => {
  const repo = delivery(t, [PRD]);
  repo.commit({ ".team-orchestrator/workflow.yaml": null, ".team-orchestrator/steps": null });
  const { refusal, skeletons } = attempt(repo, "TASK-prd");
  assert.ok(refusal({}, skeletons).includes("SECTION_EMPTY"));
  assert.ok(JSON.parse(runFile(repo, repo.id, "run.json")).workflow.rules.documents.prd);
});

test("a misspelt name in a workflow is named with its file, and switches no rule off", (t) => {
  const repo = templated(t, "delivery");
  const edit = (file, from, to) => {
    const path = `.team-orchestrator/${file}`;
    repo.git("checkout", "--", ".");
    repo.write({ [path]: repo.read(path).replace(from, to) });
    return repo.refused("INVALID_FILE", "do", "team-intake", "Go").detail;
  };
  assert.match(
    edit("steps/team-execute.yaml", "through: handoff", "through: handof"),
    /team-execute.yaml:5: .*handof\..*handoff/,
  );
  assert.match(edit("workflow.yaml", "to: tech-lead", "to: techlead"), /workflow.yaml: .*techlead.*tech-lead/);
  assert.match(edit("workflow.yaml", "$role", "$rol"), /workflow.yaml:\d+: .*\$rol\./);
  assert.match(edit("workflow.yaml", "blocks: &", "block: &"), /workflow.yaml:\d+: There is no key block/);
  repo.git("checkout", "--", ".");
  repo.write({ ".team-orchestrator/steps/My Step.yaml": "description: Mine\n" });
  assert.deepEqual(repo.refused("INVALID_FILE", "do").codes, ["STEP_NAME"]);
});
