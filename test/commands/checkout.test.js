// What the user has checked out changes neither the project's identity nor a run in progress.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, repository, review, sandbox, started, work } from "../support/sandbox.js";

const PROJECT_FILE = ".team-orchestrator/project.json";
const idAt = (repo, revision) => JSON.parse(repo.git("show", `${revision}:${PROJECT_FILE}`)).id;
const writes = (name) => work(name, { run: `mkdir -p ${name} && echo new >${name}/file` });
const noting = (word) => ({ worktrees: { setup: `echo ${word} >>"$HOME/setups"` } });

test("a run goes on from an older branch and from an orphan one, with the settings of its own branch", (t) => {
  const notify = 'echo "$TEAM_STATE" >>"$HOME/notified"';
  const tasks = [work("a"), { ...writes("b"), checks: ["true"] }, gate("ship", ["a", "b"])];
  const repo = started(t, tasks, { config: { ...noting("main"), notify } });
  repo.git("switch", "-qc", "old", "HEAD~2");
  repo.deliver("TASK-a", { "a/x": "1" });
  assert.deepEqual(repo.team("bind").members, []);
  repo.paste(repo.refused("PROJECT_ON_OTHER_BRANCH", "start", repo.plan([work("c")])));
  assert.equal(repo.git("branch", "--show-current"), "main");

  repo.git("switch", "-q", "--orphan", "pages");
  repo.commit({ "index.html": "" });
  repo.exits(3, "run");
  assert.deepEqual(new Set(repo.read("../home/setups").trim().split("\n")), new Set(["main"]));
  assert.equal(repo.read("../home/notified"), "waiting\n");
  repo.git("branch", "-D", "main");
  repo.approve("TASK-ship");
  assert.equal(repo.read("../home/notified"), "waiting\ncomplete\n");
});

test("another branch's older settings are ignored, but a person who mends them there is heard", (t) => {
  const repo = project(t);
  const earlier = repo.at(".", { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" });
  repo.git("switch", "-qc", "other");
  earlier.configure(noting("stale"));
  repo.git("switch", "-q", "main");
  repo.configure(noting("main"));
  repo.start([work("a"), work("b"), work("c"), gate("ship", ["a", "b", "c"])]);
  repo.git("switch", "-q", "other");
  repo.claim("TASK-a");
  repo.write({ [PROJECT_FILE]: repo.read(PROJECT_FILE).replace("stale", "edited") }).claim("TASK-b");
  repo.configure(noting("committed"));
  repo.claim("TASK-c");
  assert.equal(repo.read("../home/setups"), "main\nedited\ncommitted\n");
});

test("a standing grant still covers its run on a branch that lacks the ledger", (t) => {
  const repo = project(t);
  repo.team("auth", "grant", "--role", "implementer", "--quote", "Go on", "--ref", "chat");
  repo.sh("git add -A && git commit -qm grant --allow-empty");
  repo.team("start", repo.plan([work("a")]), "--manager");
  repo.git("switch", "-qc", "old", "main~2");
  assert.equal(repo.claim("TASK-a").claim.task, "TASK-a");
});

test("a cone-mode sparse checkout plans, runs and lands, stays sparse, and keeps its identity", (t) => {
  const repo = project(t, { files: { "a/old": "1", "far/away": "1" }, config: noting("sparse") });
  repo.commit({ ".team-orchestrator/governance.md": "Be brief.\n" });
  const id = idAt(repo, "HEAD");
  repo.git("sparse-checkout", "set", "--cone", "a");
  assert.match(repo.sh("team roles"), /implementer/);
  const { run } = repo.team("run", repo.plan([writes("a")]));
  assert.match(repo.git("show", `team/run/${run}:.team-orchestrator/runs/${run}/run.json`), /Be brief/);
  repo.team("land");
  assert.deepEqual([repo.read("a/file"), repo.has("far"), repo.has(".team-orchestrator")], ["new\n", false, false]);

  repo.team("init", "--setup", "true");
  assert.deepEqual([idAt(repo, "HEAD"), repo.has("far"), repo.git("status", "--porcelain")], [id, false, ""]);
  assert.equal(JSON.parse(repo.read(PROJECT_FILE)).worktrees.setup, "true");
});

test("init keeps the identity when the state folder was deleted, and on a branch from before it", (t) => {
  const repo = project(t, { config: { host: "codex" } });
  const committed = repo.read(PROJECT_FILE);
  repo.write({ ".team-orchestrator": null }).team("init");
  assert.deepEqual([repo.read(PROJECT_FILE), repo.git("status", "--porcelain")], [committed, ""]);
  repo.git("switch", "-qc", "old", "main~2");
  repo.team("init");
  assert.equal(idAt(repo, "old"), idAt(repo, "main"));
  repo.git("merge", "-q", "--no-edit", "main");
});

test("the top of a bare layout is no checkout", (t) => {
  const origin = project(t);
  for (const gitDir of [".bare", ".git"]) {
    const top = sandbox(t).at("top").write({ ".keep": "" });
    top.git("clone", "-q", "--bare", origin.root, gitDir);
    if (gitDir === ".bare") top.write({ ".git": "gitdir: ./.bare\n" });
    top.git("worktree", "add", "-q", "main", "main");
    assert.match(top.paste(top.refused("BARE_REPOSITORY", "init")), /\[main\]/);
    top.refused("BARE_REPOSITORY", "start", origin.plan([work("a")]));
    assert.equal(top.git("rev-parse", "main"), origin.git("rev-parse", "main"));
    assert.deepEqual(top.at("main").team("init").files, []);
  }
});

test("a run lands on the user's branch team/payments", (t) => {
  const repo = project(t);
  repo.git("switch", "-qc", "team/payments");
  repo.start([work("a"), review("r", ["a"])]);
  repo.deliver("TASK-a", { "a/x": "1" });
  repo.deliver("TASK-r", {}, "--verdict", "pass");
  repo.team("land");
  assert.equal(repo.git("show", "team/payments:a/x"), "1");
});

test("a branch named team, here or on the remote, is named with a way on", (t) => {
  const repo = repository(t);
  repo.git("switch", "-qc", "team");
  repo.team("init");
  repo.sh("git clone -q --bare . ../remote.git && git remote add origin ../remote.git");
  const plan = repo.plan([work("a")]);
  repo.paste(repo.refused("BRANCH_IN_THE_WAY", "start", plan));
  assert.match(repo.paste(repo.refused("REMOTE_BRANCH_IN_THE_WAY", "start", plan, "--shared")), /refs\/heads\/team$/);
  repo.team("start", plan);
  repo.git("branch", "team/work");
  repo.git("pack-refs", "--all");
  repo.paste(repo.refused("BRANCH_IN_THE_WAY", "claim", "TASK-a"));
  repo.deliver("TASK-a", { "a/x": "1" });
});
