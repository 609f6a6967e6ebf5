import assert from "node:assert/strict";
import { test } from "node:test";
import { atGate, gate, onPath, project, sandbox, started, until, work } from "../support/sandbox.js";

const codes = ({ findings }) => findings.filter(({ advisory }) => !advisory).map(({ code }) => code);
const notes = ({ findings }) => findings.filter(({ advisory }) => advisory).map(({ code }) => code);

test("doctor removes a dead ref lock, and leaves a young one and the user's own", (t) => {
  const repo = started(t, [work("a")]);
  const lock = `.git/refs/heads/${repo.branch}.lock`;
  repo.write({ [lock]: "" });
  assert.ok(notes(repo.team("doctor", "--fix")).includes("YOUNG_LOCK"));
  repo.sh(`touch -t 202001010000 ${lock} .git/index.lock`);
  assert.deepEqual(codes(repo.exits(1, "doctor")), ["DEAD_LOCK", "USERS_LOCK"]);
  assert.ok(repo.has(lock));
  repo.exits(1, "doctor", "--fix");
  assert.deepEqual([repo.has(lock), repo.has(".git/index.lock")], [false, true]);
  repo.claim("TASK-a");
});

test("doctor stops an orphaned agent and keeps its work", async (t) => {
  const repo = project(t);
  const marker = repo.path("../agent");
  const first = repo.spawn(
    "run",
    repo.plan([work("a", { run: `mkdir a; echo half > a/file; echo $$ > ${marker}; sleep 300` })]),
  );
  await until(() => repo.has("../agent"));
  assert.deepEqual(codes(repo.team("doctor")), []);
  process.kill(-first.pid, "SIGKILL");
  await first.ended;

  assert.deepEqual(codes(repo.exits(1, "doctor")), ["ORPHANED_AGENTS"]);
  assert.ok(notes(repo.team("doctor", "--fix")).includes("UNDELIVERED_WORK"));
  assert.doesNotMatch(repo.exec("ps", ["-o", "stat=", "-p", repo.read("../agent").trim()]).stdout, /^\s*[^Z\s]/);
  assert.equal(repo.git("show", `team/work/${repo.team("status").run}/TASK-a.1:a/file`), "half");
  assert.equal(repo.states().a, "ready");
});

test("doctor removes spent and scratch worktrees, and no other", (t) => {
  const repo = started(t, [work("a"), work("b"), gate("ship", ["a", "b"])]);
  const [spent, kept] = [repo.claim("TASK-a"), repo.claim("TASK-b")];
  for (const agent of [spent, kept]) agent.team("finish", "--summary", "Nothing to change");
  kept.write({ "late.txt": "an idea" });
  const others = ["checks.scratch", "by-hand"].map((name) => spent.at(`../${name}`));
  for (const { root } of others) repo.git("worktree", "add", "-q", "--detach", root);
  assert.deepEqual(notes(repo.team("doctor", "--fix")).sort(), [
    "HOST_MISSING",
    "SCRATCH_LEFT",
    "SPENT_WORKTREES",
    "UNDELIVERED_WORK",
    "UNKNOWN_WORKTREE",
  ]);
  assert.deepEqual(
    [spent, kept, ...others].map((folder) => folder.has(".git")),
    [false, true, false, true],
  );
});

test("doctor installs the hooks that a clone lacks, and falls back to a host that is installed", (t) => {
  const origin = project(t, { config: { host: "codex" } });
  origin.git("clone", "-q", ".", "../clone");
  const repo = origin.at("../clone");
  assert.deepEqual(codes(repo.exits(1, "doctor")), ["HOOKS_MISSING", "HOST_MISSING"]);
  repo.write({ "../bin/claude": "#!/bin/sh\n" });
  assert.deepEqual(codes(repo.team("doctor", "--fix")), ["HOOKS_MISSING", "OTHER_HOST"]);
  assert.deepEqual(
    repo.team("doctor").findings.filter(({ code }) => code !== "SANDBOX_MISSING"),
    [],
  );
});

test("doctor removes the worktree of a killed planner, and leaves that of a live one", async (t) => {
  const command = 'echo "$$ $PWD" >"$HOME/planner.tmp" && mv "$HOME/planner.tmp" "$HOME/planner" && exec sleep 300';
  const repo = project(t, { config: { host: "slow", hosts: { slow: { command } } } });
  const planning = repo.spawn("plan", "Add a greeting");
  await until(() => repo.has("../home/planner"));
  const [pid, folder] = repo.read("../home/planner").trim().split(" ");
  const whileAlive = notes(repo.team("doctor", "--fix"));
  process.kill(-planning.pid, "SIGKILL");
  repo.exec("sh", ["-c", `kill -9 ${pid}`]);
  await planning.ended;
  assert.deepEqual(whileAlive, []);
  assert.ok(notes(repo.team("doctor")).includes("PLANNER_LEFT"));
  repo.team("doctor", "--fix");
  assert.deepEqual([repo.at(folder).has("."), notes(repo.team("doctor"))], [false, []]);
  assert.doesNotMatch(repo.git("worktree", "list"), /planning-/);
});

const HEALTHY = /Nothing (else )?stands in the way/;

test("doctor says that nothing stands in the way only if an agent can be started", (t) => {
  const repo = project(t);
  assert.match(repo.sh("team doctor"), /\nUntil a host is installed, .* Nothing else stands in the way\.$/);
  repo.configure({ host: "own", hosts: { own: { command: "true" } } });
  assert.match(repo.sh("team doctor"), /^Nothing stands in the way\.$/m);
});

test("doctor tries the project's set-up and checks in a new worktree, anew after a failure", (t) => {
  const config = { checks: ['test -e "$HOME/up" || { echo No database; false; }'] };
  const repo = project(t, { config: { ...config, worktrees: { setup: "false" } } });
  assert.deepEqual(codes(repo.exits(1, "doctor")), ["SETUP_FAILED"]);
  repo.configure({ worktrees: { install: "false" } });
  assert.deepEqual(codes(repo.exits(1, "doctor")), ["TRIAL_INSTALL_FAILED"]);
  repo.configure({ worktrees: {} });
  const finding = repo.exits(1, "doctor").findings.find(({ code }) => code === "TRIAL_CHECKS_FAILED");
  assert.match(repo.paste(finding), /No database/);
  assert.match(repo.write({ "../home/up": "" }).sh("team doctor"), HEALTHY);
});

test("doctor names a branch in the way, faulty settings, a logged-out host and a git that is too old", (t) => {
  const repo = project(t);
  repo.git("branch", "team");
  repo.write({ "../bin/claude": `#!/bin/sh\necho '{"loggedIn": false}'\n`, ".team-orchestrator/workflow.yaml": "[" });
  assert.deepEqual(codes(repo.exits(1, "doctor")), ["BRANCH_IN_THE_WAY", "INVALID_FILE", "HOST_LOGGED_OUT"]);
  const old = `#!/bin/sh\n[ "$1" != --version ] || exec echo git version 2.30.1\nexec ${onPath("git")} "$@"\n`;
  repo.write({ "../bin/git": null }).write({ "../bin/git": old });
  assert.equal(codes(repo.exits(1, "doctor"))[0], "GIT_TOO_OLD");
});

test("doctor does not call a run healthy that a failure has stopped, nor a clone whose last command failed", (t) => {
  const repo = project(t);
  repo.exits(3, "run", repo.plan([work("a", { run: "exit 7" })]));
  const stopped = repo.exits(1, "doctor");
  assert.deepEqual(codes(stopped), ["RUN_STOPPED"]);
  repo.paste(stopped.findings.find(({ code }) => code === "RUN_STOPPED"));
  repo.refused("RUN_UNFINISHED", "land");
  repo.team("status");
  const said = repo.sh("team doctor");
  assert.match(said, /The last team land failed/);
  assert.doesNotMatch(said, HEALTHY);
  repo.claim("TASK-a");
  assert.match(repo.sh("team doctor"), HEALTHY);
});

test("doctor names work that was refused and left", (t) => {
  const repo = project(t);
  repo.exec("team", ["run", repo.plan([work("a", { run: "touch elsewhere" })])]);
  assert.ok(codes(repo.exits(1, "doctor")).includes("HANDOFF_LEFT"));
});

test("doctor records the gate that a crash left out, whatever is wrong with another run", (t) => {
  const repo = atGate(t);
  const { branch } = repo;
  repo.git("branch", "-f", branch, `${branch}~`);
  repo.git("branch", "team/run/RUN-000000000000", "main");
  const found = notes(repo.team("doctor", "--fix"));
  assert.ok(found.includes("STEP_LEFT") && found.includes("RUN_UNREADABLE"), String(found));
  assert.equal(repo.states("--run", repo.id).ship, "waiting");
});

test("doctor says that husky is not installed in the user's linked worktree, which stops nothing", (t) => {
  const repo = project(t);
  repo.git("config", "core.hooksPath", ".husky/_");
  assert.ok(notes(repo.team("doctor")).includes("HUSKY_ABSENT"));
});

test("a command that needs a commit says so in a repository without one", (t) => {
  const repo = sandbox(t).at("app").write({ x: "1" });
  repo.git("init", "-q");
  repo.refused("NO_COMMIT_YET", "review");
});

test("doctor links the worktrees of a moved repository again, and names an ignored docs folder", (t) => {
  const repo = started(t, [work("a")], { files: { ".gitignore": "docs/\n" } });
  repo.claim("TASK-a").write({ "a/x": "1" });
  repo.at("..").sh("mkdir new && mv app app.team new");
  const [moved, worktree] = [repo.at("../new/app"), repo.at(`../new/app.team/${repo.id}/TASK-a.1`)];
  const lost = worktree.refused("REPOSITORY_MOVED", "finish");
  const found = moved.exits(1, "doctor");
  assert.deepEqual([codes(found), notes(found).includes("DOCUMENTS_IGNORED")], [["WORKTREE_UNLINKED"], true]);
  assert.match(moved.paste(lost), /fixed: The repository has moved/);
  assert.deepEqual(worktree.team("finish").files, ["a/x"]);
});
