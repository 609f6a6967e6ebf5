// team runs, what team status and team log tell, and team log --follow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { background, begun, HOLD, held, letGo } from "../support/agents.js";
import { keepRunning } from "../support/dashboard.js";
import { atGate, gate, project, started, until, work } from "../support/sandbox.js";

test("runs lists what each run waits for, and the start of an id names one", (t) => {
  const repo = project(t);
  assert.deepEqual(repo.team("runs"), { runs: [] });
  const landed = repo.start([work("a")], { goal: "Old" });
  repo.deliver("TASK-a", { "a/x": "1\n" });
  assert.match(repo.sh("team status"), /Next: team land$/);
  assert.equal(repo.team("status").next, `team land --run ${landed}`);
  repo.team("land");
  repo.team("clean");
  const asking = repo.start([work("b"), gate("ship", ["b"])], { goal: "Asks" });
  repo.deliver("TASK-b", { "b/x": "1\n" });
  const idle = repo.start([work("c")], { goal: "Idle" });
  assert.deepEqual(
    repo.team("runs").runs.map(({ id, state, goal, waitsFor }) => [id, state, goal, waitsFor]),
    [
      [asking, "waiting", "Asks", "waits for your answer at TASK-ship"],
      [idle, "active", "Idle", "nobody is at work on it"],
      [landed, "landed", "Old", undefined],
    ],
  );
  assert.match(repo.sh("team runs"), /^RUN-\w+ +waiting +1\/2 +\d+ (s|min) +Asks +waits for/);
  assert.deepEqual(repo.sh("team status").match(/^RUN-\w+/gm), [asking, idle]);
  repo.refused("SEVERAL_RUNS", "status");
  for (const [typed, run] of [
    [landed.slice(4, 11), landed],
    [idle.slice(0, 11).toUpperCase(), idle],
  ])
    assert.equal(repo.team("status", "--run", typed).run, run);
  assert.match(repo.sh(`team status --run ${idle}`), new RegExp(`Next: team run --run ${idle}$`));
  repo.refused("UNKNOWN_RUN", "status", "--run", "RUN-");
  repo.git("branch", `team/run/${idle.slice(0, -1)}${idle.endsWith("0") ? 1 : 0}`, `team/run/${idle}`);
  repo.paste(repo.refused("AMBIGUOUS_RUN", "status", "--run", idle.slice(4, 11)));
});

test("the log has the words of rejections, answers and approvals, also after a squash", (t) => {
  const repo = atGate(t);
  repo.team("reject", "TASK-ship", "--quote", "Too slow.\nTeam-Event: approve", "--ref", "test");
  repo.team("pause", "Which port?");
  repo.team("resume", "--answer", "resume");
  repo.deliver("TASK-api", { "api/a.js": "two\n" });
  repo.team("approve", "TASK-ship", "--quote", "ship", "--ref", "test");
  const said = (folder) => folder.team("log").events.flatMap(({ event, words }) => (words ? `${event}: ${words}` : []));
  const [rejection, approval] = ["reject: Too slow.\nTeam-Event: approve", "approve: ship"];
  assert.deepEqual(said(repo), [rejection, "pause: Which port?", "resume: resume", approval]);
  assert.match(repo.sh("team log --event reject"), /reject TASK-ship\n {4}> Too slow\.\n {4}> Team-Event: approve$/);
  repo.team("land", "--squash");
  repo.git("clone", "-q", "--single-branch", "--no-local", ".", "../other");
  assert.deepEqual(said(repo.at("../other")), [rejection.replace("\n", " "), approval]);
});

test("log --follow shows a task's agent as it works, and ends with the task", async (t) => {
  const script = `printf 'first \\033[2J\\n'; ${HOLD}; echo second; mkdir a; echo x > a/x`;
  const repo = started(t, [work("a", { run: script }), gate("ship", ["a"])]);
  const follower = keepRunning(t, repo, "log", "--task", "TASK-a", "--follow");
  await until(() => /Nobody is at work/.test(follower.output.stdout));
  const dispatcher = background(t, repo, "run");
  await until(() => /printed +first/.test(follower.output.stdout));
  letGo(repo);
  const { status, stdout } = await follower.ended;
  assert.equal(status, 0);
  assert.match(stdout, /claim TASK-a\n.*first.*\n.*printed +second\n(.* used .*\n)?.* handoff /);
  assert.ok(!stdout.includes("\u001b"));
  await dispatcher.report;
  assert.match(repo.sh("team log --task TASK-a -f"), /claim TASK-a\n.*first.*second.* handoff /s);
  repo.exits(2, "log", "--follow");
});

test("status gives an attempt's age, and says when its dispatcher has died", async (t) => {
  const repo = started(t, [held("a")]);
  const dispatcher = background(t, repo, "run");
  await begun(repo, "a");
  const standing = () => {
    const { hasDispatcher, tasks } = repo.team("status");
    return [hasDispatcher, tasks[0].isUnattended, repo.team("runs").runs[0].waitsFor];
  };
  assert.deepEqual(standing(), [true, undefined, "at work on TASK-a"]);
  assert.match(repo.sh("team status"), /\d+ (s|min), held by .*Next: team log --follow$/s);
  process.kill(dispatcher.pid, "SIGKILL");
  await dispatcher.report;
  assert.deepEqual(standing(), [false, true, "nobody is at work on it"]);
  assert.match(repo.sh("team status"), /nobody is at work on it; claimed \d+ (s|min) ago.*Next: team run$/s);
  assert.equal(repo.team("run").state, "complete");
});

test("why an attempt failed is told in the reader's language", (t) => {
  const repo = started(t, [work("a", { run: "exit 7" })]);
  repo.exits(3, "run");
  const chinese = repo.at(".", { TEAM_LANG: "zh" });
  for (const command of ["status", "log", "report --format markdown"]) {
    assert.match(chinese.sh(`team ${command}`), /它以退出码 7 结束/, command);
    assert.doesNotMatch(chinese.sh(`team ${command}`), /It exited/, command);
  }
  assert.equal(repo.team("status").tasks[0].hasFailed, true);

  const refused = started(t, [work("b", { run: "echo 1 > outside" })]);
  refused.exits(3, "run");
  const { summary } = refused.at(".", { TEAM_LANG: "zh" }).team("status").question;
  assert.doesNotMatch(summary, /[a-z]+ [a-z]+ [a-z]+ [a-z]+/, summary);
});

test("what a cancelled attempt has used is counted", async (t) => {
  const repo = started(t, [held("a")]);
  const dispatcher = background(t, repo, "run");
  await begun(repo, "a");
  repo.team("cancel");
  const { state, usage } = await dispatcher.report;
  assert.deepEqual([state, usage?.ms > 0], ["cancelled", true]);
  assert.deepEqual(repo.team("status").usage, usage);
});

test("clean says whose logs it removes, and only when it does", (t) => {
  const repo = started(t, [work("api", { run: "echo hello; mkdir api; echo 1 > api/a" })]);
  repo.team("run");
  const logs = `.git/team/runs/${repo.id}/logs`;
  assert.doesNotMatch(repo.sh("team clean"), /logs/);
  repo.team("land");
  assert.ok(repo.has(logs));
  assert.match(repo.sh("team clean"), new RegExp(`logs of these landed runs went with them: ${repo.id}`));
  assert.ok(!repo.has(logs));
  assert.doesNotMatch(repo.sh("team clean"), /logs/);
});
