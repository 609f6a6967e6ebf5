import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, scoped } from "../support/agent-files.js";
import { gate, project, repository, review, work } from "../support/sandbox.js";

const DART = "mobile/lib/**/*.dart";
const REVIEWERS = {
  ...scoped("contract", [DART, "backend/src/application/schemas/**/*.py", "backend/src/presentation/api/**/*.py"]),
  ...scoped("celery", ["backend/src/infrastructure/workers/**/*.py"], "handoff_to: []"),
  ...scoped("flutter", [DART], "handoff_to: []"),
  ...scoped("security", [
    "backend/src/**/*.py",
    "mobile/lib/core/storage/**/*.dart",
    "mobile/lib/core/network/**/*.dart",
    "mobile/lib/features/auth/**/*.dart",
  ]),
};
const ROUTES = {
  "mobile/lib/main.dart": ["contract", "flutter"],
  "mobile/lib/core/storage/vault.dart": ["contract", "flutter", "security"],
  "mobile/lib/core/network/client.dart": ["contract", "flutter", "security"],
  "mobile/lib/features/auth/ui/login.dart": ["contract", "flutter", "security"],
  "backend/src/application/schemas/user.py": ["contract", "security"],
  "backend/src/presentation/api/v1/users.py": ["contract", "security"],
  "backend/src/infrastructure/workers/mail.py": ["celery", "security"],
  "backend/src/domain/user.py": ["security"],
  "backend/tests/test_user.py": [],
  "mobile/pubspec.yaml": [],
};
const LAYOUT = Object.fromEntries(Object.keys(ROUTES).map((path) => [path, `${path}\n`]));
const names = ({ reviewers }) => reviewers.map(({ name }) => name);

test("each path goes to the reviewers whose scopes match it", (t) => {
  const repo = project(t, { files: { ...REVIEWERS, ...LAYOUT } });
  const { reviewers, uncovered } = repo.team("route", "mobile", "backend/");
  for (const [path, expected] of Object.entries(ROUTES))
    assert.deepEqual(names({ reviewers: reviewers.filter(({ paths }) => paths.includes(path)) }), expected, path);
  assert.deepEqual(uncovered, ["backend/tests/test_user.py", "mobile/pubspec.yaml"]);
  assert.equal(
    repo.at("backend").sh("team route src/domain/new.py ../notes.txt"),
    "security\n  backend/src/domain/new.py  backend/src/**/*.py\n\nIn no reviewer's scope\n  notes.txt",
  );
  repo.refused("PATH_OUTSIDE", "route", "../elsewhere");
  assert.deepEqual(repo.team("roles", "lint").problems, []);
});

test("a branch's change is its own commits and its uncommitted files, with both sides of a rename", (t) => {
  const repo = repository(t, { ...REVIEWERS, ...LAYOUT });
  repo.git("switch", "-qc", "feature");
  repo.commit({ "backend/src/domain/user.py": "changed\n" });
  repo.git("switch", "-q", "main");
  repo.commit({ "mobile/lib/main.dart": "later, on main\n" });
  repo.git("switch", "-q", "feature");
  repo.git("mv", "backend/src/infrastructure/workers/mail.py", "mail.py");
  repo.write({ "new file.txt": "" });
  const renamed = ["backend/src/infrastructure/workers/mail.py", "mail.py"];
  assert.deepEqual(repo.team("route").paths, ["backend/src/domain/user.py", ...renamed, "new file.txt"]);
  assert.deepEqual(repo.team("route", "--base", "main").paths, repo.team("route").paths);
  assert.deepEqual(repo.team("route", "--base", "HEAD").paths, [...renamed, "new file.txt"]);
  assert.deepEqual(repo.team("route", "--staged").paths, renamed);
  repo.refused("UNKNOWN_REVISION", "route", "--base", "nowhere");
  repo.exits(2, "route", "--staged", "mail.py");
});

test("exclusions, a reviewer with a shell and unreadable files all show in the routing", (t) => {
  const repo = repository(t, {
    ...scoped("style", ["**/*.css", "!vendor/**"]),
    ...agent("differ", "tools: Read, Bash", "scope: app/**"),
    ...agent("coder", "tools: Edit", "scope: app/**"),
    ".claude/agents/broken.md": "---\nscope: app/**\n",
  });
  const routed = repo.team("route", "app/a.css", "vendor/b.css");
  assert.deepEqual([names(routed), routed.uncovered], [["differ", "style"], ["vendor/b.css"]]);
  assert.match(repo.sh("team route app/a.css"), /cannot be read:\n {2}\.claude\/agents\/broken\.md:1/);
});

test("the routing rules follow the agent files and never replace a person's own", (t) => {
  const path = ".claude/rules/agent-routing.md";
  const repo = repository(t, { ...REVIEWERS, ...LAYOUT, [path]: "Mine.\n" });
  const refusal = repo.refused("ROUTING_HANDWRITTEN", "route", "--write");
  assert.equal(repo.read(path), "Mine.\n");
  repo.paste(refusal);
  assert.match(repo.read(path), /^\| flutter \| `mobile\/lib\/\*\*\/\*\.dart` \|$/m);
  assert.equal(repo.team("route", "--write").changed, false);
  repo.write(scoped("flutter", ["mobile/**"]));
  assert.deepEqual(
    repo.exits(1, "roles", "lint").problems.map(({ code }) => code),
    ["ROUTING_STALE"],
  );
  repo.team("route", "--write");
  repo.team("roles", "lint");
});

const build = work("build", { write: ["backend/**"] });
const auto = review("check", ["build"], { role: "auto" });

test("role: auto runs the reviewers that the delivered files call for", (t) => {
  const repo = project(t, { files: REVIEWERS });
  repo.start([build, auto, gate("ship", ["check"])]);
  repo.deliver("TASK-build", { "backend/src/domain/user.py": "x" });
  assert.deepEqual(repo.states(), {
    build: "done",
    check: "skipped",
    ship: "pending",
    "check-celery": "skipped",
    "check-contract": "skipped",
    "check-security": "ready",
  });
  repo.deliver("TASK-check-security", {}, "--verdict", "rework", "--issue", "Add a test");
  repo.deliver("TASK-build", { "backend/tests/test_user.py": "x" });
  assert.deepEqual(
    repo.team("next").tasks.map(({ role }) => role),
    ["reviewer", "security"],
  );
});

test("role: auto leaves no file unreviewed for its letter case", (t) => {
  const repo = project(t, { files: REVIEWERS });
  repo.start([build, auto, gate("ship", ["check"])]);
  repo.deliver("TASK-build", { "backend/src/x.PY": "x" });
  assert.equal(repo.team("next").tasks.length, 1);
});

test("role: auto as the last task ends in the general reviewer, after terminal ones", (t) => {
  const repo = project(t, { files: REVIEWERS });
  const pass = 'team finish --verdict pass --summary "Fine"';
  const plan = repo.plan([
    work("build", { write: ["mobile/**"], run: "mkdir -p mobile/lib && echo x > mobile/lib/a.dart" }),
    { ...auto, run: pass },
  ]);
  const { state, verdicts } = repo.team("run", plan);
  assert.deepEqual([state, verdicts.map(({ role }) => role)], ["complete", ["contract", "flutter", "reviewer"]]);
});

test("role: auto over inputs gives each reviewer its own files", (t) => {
  const repo = project(t, { files: { ...REVIEWERS, ...LAYOUT } });
  repo.start([review("check", [], { role: "auto", inputs: ["backend/src/infrastructure", "mobile/pubspec.yaml"] })]);
  assert.deepEqual(
    repo.team("next").tasks.map(({ role }) => role),
    ["celery", "security"],
  );
  assert.doesNotMatch(repo.at("/").read(repo.team("claim", "TASK-check-celery").sheet), /pubspec/);
});

test("role: auto is refused on work, and while a scoped agent file cannot be read", (t) => {
  const repo = project(t, { files: REVIEWERS });
  const refusal = (...tasks) => repo.refused("INVALID_PLAN", "start", repo.plan(tasks));
  assert.deepEqual(refusal(work("a", { role: "auto" })).codes, ["AUTO_NOT_REVIEW"]);
  assert.deepEqual(refusal(build, { ...auto, reworkTo: "TASK-nope" }).codes, ["NO_SUCH_TASK"]);
  repo.write({ ".claude/agents/security.md": "---\nscope: backend/**\n" });
  assert.deepEqual(refusal(build, auto).codes, ["ROLE_UNREADABLE"]);
});

test("the scope of a planner, implementer or verifier is routed too, and covers nothing", (t) => {
  const classes = ["implementer", "planner", "verifier"];
  const roles = classes.map((each) => agent(`db-${each}`, `role: ${each}`, "scope: db/**"));
  const repo = repository(t, Object.assign({}, ...roles));
  const { reviewers, others, uncovered } = repo.team("route", "db/a.sql", "web/a.js");
  assert.deepEqual([reviewers, uncovered], [[], ["db/a.sql", "web/a.js"]]);
  assert.deepEqual(
    others.map((role) => [role.class, role.paths]),
    classes.map((each) => [each, ["db/a.sql"]]),
  );
  assert.match(repo.sh("team route db/a.sql"), /^db-planner \(planner, .*\n {2}db\/a.sql {2}db\/\*\*$/m);
  assert.match(repo.read(repo.team("route", "--write").file), /\| db-verifier \(verifier\) \| `db\/\*\*` \|/);
});
