// Kills every writing command at random instants, runs it again, and checks what survived.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { gate, repository, review, work } from "../support/sandbox.js";

const KILLS_IN_A_ROW = 3;

/** An agent that notes, outside its worktree, if another of its task is still alive. */
const agent = (name) => `pid=$SIGNALS/${name}.pid
  if [ -f $pid ] && ps -o stat= -p "$(cat $pid)" | grep -qv Z; then touch $SIGNALS/twice; fi
  echo $$ > $pid; mkdir -p ${name}; echo "${name} $TEAM_ATTEMPT" > ${name}/$TEAM_ATTEMPT; touch $SIGNALS/${name}-$TEAM_ATTEMPT.wrote; sleep 0.05`;

const tasksOf = (goal) => [
  work("a", { checks: ["test -f a/file"] }),
  work("b", { run: agent("b") }),
  work("c", { run: agent("c"), goal }),
  review("check", ["a"]),
  gate("ship", ["check", "b", "c"], { reworkTo: "TASK-a" }),
];

/** Returns how many kills each command took. */
export async function crashTest(t, { kills, seed }) {
  const fractions = fc.sample(fc.noBias(fc.nat(1000)), { seed, numRuns: 10_000 });
  const tally = {};
  const durations = {};
  let turn = 0;
  const total = () => Object.values(tally).reduce((sum, count) => sum + count, 0);

  /** The same command until it has answered. The answer must be a success. */
  async function survive(folder, ...args) {
    const [name] = args;
    for (let tries = 0; ; tries++) {
      const startedAt = performance.now();
      const child = folder.spawn(...args, "--json");
      let hasEnded = false;
      const ended = child.ended.finally(() => (hasEnded = true));
      if (tries < KILLS_IN_A_ROW && total() < kills) {
        // Nothing happens in the first part, while Node starts.
        await Promise.race([
          ended,
          sleep((0.2 + (0.8 * fractions[turn++ % fractions.length]) / 1000) * (durations[name] ?? 150)),
        ]);
        if (!hasEnded) folder.exec("sh", ["-c", `kill -s KILL -- -${child.pid}`]);
      }
      const { status, signal, stdout, stderr } = await ended;
      if (signal) tally[name] = (tally[name] ?? 0) + 1;
      else durations[name] = performance.now() - startedAt;
      if (signal && !stdout.endsWith("\n")) continue;
      const answer = JSON.parse(stdout);
      assert.ok(
        !answer.error && (signal || [0, 3].includes(status)),
        `team ${args.join(" ")} in ${folder.root}\n${stdout}${stderr}`,
      );
      return answer;
    }
  }

  while (total() < kills) await liveThroughARun(t, survive);
  return tally;
}

async function liveThroughARun(t, survive) {
  const repo = repository(t).write({ "../signals/.keep": "", "mine.txt": "the user's own" });
  repo.env.SIGNALS = repo.path("../signals");
  const claim = async (task) => repo.at((await survive(repo, "claim", task)).worktree);
  const deliver = async (task, files, ...flags) => survive((await claim(task)).write(files), "finish", ...flags);

  await survive(repo, "init");
  await survive(repo, "start", repo.plan([work("dropped")]));
  (await claim("TASK-dropped")).write({ "dropped/file": "cancelled work" });
  await survive(repo, "cancel");
  const { run } = await survive(repo, "start", repo.plan(tasksOf("Build c")));
  (await claim("TASK-a")).write({ "a/file": "released work" });
  await survive(repo, "release", "TASK-a");
  await survive(repo, "pause");
  await survive(repo, "resume");
  const first = (await claim("TASK-a")).write({ "a/file": "1", "extra.txt": "allowed" });
  await survive(repo, "allow", "TASK-a", "extra.txt");
  await survive(first, "finish");
  await deliver("TASK-check", {}, "--verdict", "rework", "--issue", "Wrong");
  await deliver("TASK-a", { "a/file": "2" });
  await survive(repo, "replan", repo.plan(tasksOf("Build c well")));
  repo.commit({ "README.md": "moved on" });
  await survive(repo, "sync");
  await survive(repo, "run", "--jobs", "2");
  await deliver("TASK-check", {}, "--verdict", "pass");
  await survive(repo, "reject", "TASK-ship", "--quote", "Once more", "--ref", "stress");
  await deliver("TASK-a", { "a/file": "3" });
  await deliver("TASK-check", {}, "--verdict", "pass");
  await survive(repo, "approve", "TASK-ship", "--quote", "Yes", "--ref", "stress");
  await survive(repo, "land");

  const runs = repo.git("for-each-ref", "--format=%(refname:lstrip=4)", "refs/heads/team/run/").split("\n");
  assert.equal(runs.length, 2);
  for (const id of runs) assert.equal(repo.team("verify", "--run", id).runs[0].mode, "history");
  const byHand = repo
    .events("--run", run)
    .filter((event) => !/TASK-[bc]$/.test(event))
    .map((event) => event.split(" ")[0]);
  assert.equal(
    // A claim that died before it could answer is released by the next.
    byHand.join(" ").replace(/(?<=claim)( release claim)+/g, ""),
    "start claim release pause resume claim allow handoff claim handoff claim handoff replan sync claim handoff gate reject claim handoff claim handoff gate approve complete",
  );

  await survive(repo, "clean");
  assert.deepEqual(
    [repo.read("a/file"), repo.read("extra.txt"), repo.git("status", "--porcelain")],
    ["3", "allowed", "?? mine.txt"],
  );
  assert.equal(repo.has("../signals/twice"), false, "a task ran twice at once");
  const written = repo
    .sh("ls ../signals")
    .match(/\w-\d+(?=\.wrote)/g)
    .map((name) => name.replace("-", " "));
  const tips = repo.git("for-each-ref", "--format=%(objectname)", "refs/heads/").split("\n");
  for (const text of ["cancelled work", "released work", ...written])
    repo.git("grep", "-qF", text, ...tips, "--", ":!.team-orchestrator");
  assert.equal(repo.git("fsck", "--strict", "--no-dangling"), "");
}
