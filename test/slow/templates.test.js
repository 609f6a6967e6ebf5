import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { agent } from "../support/agent-files.js";
import { PACKAGE, project, repository, review, sandbox, work } from "../support/sandbox.js";
import { attempt, runFile, templated } from "../support/workflow.js";

const EXAMPLE = join(PACKAGE, ".team-orchestrator.example");
const rework = (task) => ({ result: { verdict: "rework", issues: [{ message: "Mend it", task }] } });
const attemptsOf = ({ tasks }) => Object.fromEntries(tasks.map(({ id, attempt }) => [id.slice(5), attempt]));

test("team templates lists what ships, outside a repository too, and each makes a valid project", (t) => {
  const { templates } = sandbox(t).team("templates");
  assert.deepEqual(
    templates.map(({ name }) => name),
    ["default", "delivery", "review", "writing"],
  );
  for (const { name, roles } of templates) {
    const repo = repository(t);
    repo.team("init", "--template", name);
    repo.team("validate");
    const listed = repo.team("roles");
    assert.deepEqual([listed.roles.map((role) => role.name).sort(), listed.problems], [roles.toSorted(), []]);
  }
});

test("the review template plans, implements, reviews in parallel and verifies", (t) => {
  const repo = templated(t, "review", {
    "TASK-implement.1": { files: { "src/a.js": "wrong\n" } },
    "TASK-implement.2": { files: { "src/a.js": "right\n" } },
    "TASK-correctness.1": { meets: ["reviews", 2] },
    "TASK-security.1": { meets: ["reviews", 2], ...rework() },
  });
  const done = repo.team("do", "change", "Fix a", "--check", "test -f src/a.js");
  assert.deepEqual(attemptsOf(done), { plan: 1, implement: 2, correctness: 2, security: 2, contract: 0, verify: 1 });
  assert.match(runFile(repo, done.run, "results/TASK-verify.1.json"), /test -f src\/a.js/);
  repo.team("land");
  assert.equal(repo.read("src/a.js"), "right\n");
});

test("a template's tasks take the project's own checks, unless the person names others", (t) => {
  const repo = repository(t, { "package.json": '{ "scripts": { "test": "node --test" } }' });
  repo.team("init", "--template", "review");
  const checksOf = (...flags) => repo.team("do", "change", "Fix a", "--print", ...flags).tasks[1].checks;
  assert.deepEqual(checksOf(), ["npm test"]);
  repo.configure({ checks: ["make check", "make lint"] });
  assert.deepEqual(checksOf(), ["make check", "make lint"]);
  assert.deepEqual(checksOf("--check", "true"), ["true"]);
});

test("a reviewer of the project's own that hands off to nobody is still followed by the verifier", (t) => {
  const repo = repository(t, agent("security-reviewer", "role: reviewer", "tools: Read", "handoff_to: []"));
  repo.team("init", "--template", "review");
  assert.equal(repo.team("do", "change", "Fix a", "--no-agents").tasks.at(-1).role, "verifier");

  repo.commit(agent("security-reviewer", "role: reviewer", "tools: Read", "handoff_to: [planner]"));
  const file = ".team-orchestrator/steps/change.yaml";
  const [found] = repo.refused("INVALID_FILE", "validate").problems;
  assert.deepEqual([found.code, found.file], ["HANDOFF_NOT_ALLOWED", file]);
  const error = repo.refused("STEP_UNUSABLE", "do", "change", "Fix b");
  assert.ok(error.summary.includes(file));
  assert.match(error.detail, /^TASK-security hands off to TASK-verify/);
});

test("the writing template reworks one chapter and waits for the author", (t) => {
  const repo = templated(t, "writing", { "TASK-edit.1": rework("TASK-chapter-归来") });
  const waiting = repo.exits(3, "do", "write", "A short story", "--part", "chapter:出发", "--part", "chapter:归来");
  assert.deepEqual(attemptsOf(waiting), { outline: 1, "chapter-出发": 1, "chapter-归来": 2, edit: 2, author: 1 });
  assert.match(runFile(repo, waiting.run, "handoffs/TASK-outline.1.md"), /Its chapters are: 出发, 归来/);
  assert.equal(repo.exits(3, "do", "write").run, waiting.run);
  repo.approve("TASK-author");
  repo.team("land");
  assert.ok(repo.has("manuscript/归来.md"));
});

test("its strict variant offers one chapter at a time", (t) => {
  const repo = templated(t, "writing");
  repo.exits(3, "do", "write-strict", "A short story");
  const chapters = repo.events().filter((event) => event.includes("chapter"));
  assert.deepEqual(
    chapters,
    ["01", "02", "03"].flatMap((name) => [`claim TASK-chapter-${name}`, `handoff TASK-chapter-${name}`]),
  );
});

test("a strict task's worktree holds only its files, and its review must answer each criterion", (t) => {
  const repo = project(t, { files: { "brief.md": "Add\n", "other.md": "Not yours\n" } });
  const built = work("a", { write: ["a.js"], inputs: ["brief.md"], acceptance: ["It adds", "It rounds"] });
  repo.start([built, review("r", ["a"])], { mode: "strict" });
  const tree = repo.claim("TASK-a");
  assert.deepEqual([tree.has("brief.md"), tree.has("other.md")], [true, false]);
  tree.write({ "a.js": "1\n" }).team("finish");
  const { refusal, submit, sheet } = attempt(repo, "TASK-r");
  assert.match(sheet, /TASK-a#2.*It rounds/);
  assert.deepEqual(refusal({ criteria: [] }), ["CRITERION_UNANSWERED", "CRITERION_UNANSWERED"]);
  assert.equal(submit().team("finish").state, "complete");
  repo.team("verify");
});

test("the example project works as its README says, and as a copied state folder", (t) => {
  const repo = repository(t);
  const readme = repo.at(EXAMPLE).read("README.md");
  const [init, ...rest] = /```sh\n(.*?)\n```/s.exec(readme)[1].split("\n");
  repo.sh(init.replace(/PATH\S+/, `'${EXAMPLE}'`));
  assert.deepEqual(
    rest.map((line) => repo.exec("sh", ["-c", line]).status),
    [3, 0, 0],
  );
  assert.match(repo.sh("cat docs/artifacts/*/notes.md"), /^- first$/m);
  repo.team("verify");

  const copy = repository(t);
  cpSync(EXAMPLE, copy.path(".team-orchestrator"), { recursive: true });
  copy.team("validate");
});

test("a folder serves as a template, without its identity, grants, runs, hidden files or links", (t) => {
  const repo = repository(t);
  const files = [
    "roles/poet.md",
    "project.json",
    "authorization.json",
    "setup.json",
    "runs/RUN-1/run.json",
    "landed/RUN-2.json",
    ".env",
  ];
  repo.write(Object.fromEntries(files.map((path) => [`../other/.team-orchestrator/${path}`, "Write verse.\n"])));
  symlinkSync(repo.path("README.md"), repo.path("../other/.team-orchestrator/roles/linked.md"));
  repo.refused("UNKNOWN_TEMPLATE", "init", "--template", "../missing");
  repo.paste(repo.refused("NOT_A_TEMPLATE", "init", "--template", "../home"));
  repo.write({ "sub/a": "" }).at("sub").team("init", "--template", "../../other");
  const tracked = repo.git("ls-files", ".team-orchestrator").replaceAll(".team-orchestrator/", "").split("\n");
  assert.deepEqual(
    tracked.filter((path) => [...files, "roles/linked.md"].includes(path)),
    ["project.json", "roles/poet.md"],
  );
  repo.team("validate");
});

test("team do lists the steps, and names the way on when there is none", (t) => {
  const plain = project(t);
  plain.paste(plain.refused("NO_WORKFLOW", "do"));
  const repo = templated(t, "writing");
  assert.deepEqual(
    repo.team("do").steps.map(({ command }) => command),
    ["team do write", "team do write-strict"],
  );
  assert.match(repo.sh("team do write-strict --options"), /--part chapter:NAME/);
  const error = repo.refused("UNKNOWN_STEP", "do", "wirte", "A story");
  assert.match(error.summary, /write/);
  repo.paste(error);
});
