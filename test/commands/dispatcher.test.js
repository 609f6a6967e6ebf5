import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, review, until, work } from "../support/sandbox.js";

/** Agents signal to the test through files in this folder. */
function withSignals(t, options) {
  const repo = project(t, options).write({ "../signals/.keep": "" });
  repo.env.SIGNALS = repo.path("../signals");
  return repo;
}

const isAlive = (repo, pid) => /^[^Z]/.test(repo.exec("ps", ["-o", "stat=", "-p", pid.trim()]).stdout.trim());
const waitFor = (name) => `while [ ! -e $SIGNALS/${name} ]; do sleep 0.05; done`;
const HANGS_ONCE = `mkdir -p a; echo $TEAM_ATTEMPT >> a/file; [ $TEAM_ATTEMPT = 1 ] || exit 0
  sh -c 'trap "" TERM; sleep 300' & echo $! > $SIGNALS/child; echo $$ > $SIGNALS/pid; mv $SIGNALS/pid $SIGNALS/agent; wait`;

test("it runs up to --jobs agents at once, keeps their logs and reports", (t) => {
  const repo = withSignals(t);
  const meets = (name, other) =>
    work(name, {
      run: `touch $SIGNALS/${name}; ${waitFor(other)}; echo hello from $TEAM_TASK; mkdir ${name}; touch ${name}/x`,
      timeout: 60,
    });
  const last = work("c", { write: [], run: "[ $(git log --format=%s | grep -c '^feat') -ge 1 ]" });
  const { status, stdout, stderr } = repo.exec("team", [
    "run",
    repo.plan([meets("a", "b"), meets("b", "a"), last, gate("ship", ["a", "b", "c"])]),
    "--jobs",
    "2",
  ]);
  assert.equal(status, 3, stdout + stderr);
  assert.match(stderr, /^TASK-a #1: done, files changed: 1/m);
  assert.ok(!stderr.includes("\x1b"));
  assert.match(stdout, /Files delivered:\n {2}a\/x {2}TASK-a\n {2}b\/x {2}TASK-b/);
  assert.equal(repo.sh("cat .git/team/runs/*/logs/TASK-b.1.log"), "hello from TASK-b");
  repo.sh(/^Next: (.*)/m.exec(stdout)[1]);
  assert.equal(repo.team("run").state, "complete");
});

test("Ctrl-C stops the agent's whole tree and saves its work; the next run goes on from it", async (t) => {
  const repo = withSignals(t);
  const plan = repo.plan([work("a", { run: HANGS_ONCE })]);
  const first = repo.spawn("run", plan, "--json");
  await until(() => repo.has("../signals/agent"));
  assert.match(repo.refused("RUN_BUSY", "run").summary, new RegExp(`${first.pid}`));
  process.kill(-first.pid, "SIGINT");
  const { status, stdout } = await first.ended;
  assert.equal(status, 130);
  for (const name of ["agent", "child"]) assert.equal(isAlive(repo, repo.read(`../signals/${name}`)), false, name);

  const { run, state } = repo.team("run", plan);
  assert.deepEqual([run, state], [JSON.parse(stdout).run, "complete"]);
  assert.equal(repo.git("show", `team/run/${run}:a/file`), "1\n2");
});

test("after kill -9 the orphan is stopped and its work kept, before the task runs again", async (t) => {
  const repo = withSignals(t);
  const first = repo.spawn("run", repo.plan([work("a", { run: HANGS_ONCE })]));
  await until(() => repo.has("../signals/agent"));
  process.kill(-first.pid, "SIGKILL");
  await first.ended;
  assert.equal(isAlive(repo, repo.read("../signals/agent")), true);
  const { run } = repo.team("run");
  assert.equal(isAlive(repo, repo.read("../signals/child")), false);
  assert.equal(repo.git("show", `team/run/${run}:a/file`), "1\n2");
});

test("a pause from another terminal stops the agents in flight", async (t) => {
  const repo = withSignals(t);
  const first = repo.spawn("run", repo.plan([work("a", { run: HANGS_ONCE })]));
  await until(() => repo.has("../signals/agent"));
  repo.team("pause");
  assert.equal((await first.ended).status, 3);
  assert.equal(repo.git("show", `team/work/${repo.team("status").run}/TASK-a.1:a/file`), "1");
});

test("a time-out or a failing agent pauses the run with its words, and resume tries again", (t) => {
  const repo = project(t);
  const run = 'case $TEAM_ATTEMPT in 1) sleep 300;; 2) echo "no API key" >&2; exit 4;; esac';
  assert.match(repo.exits(3, "run", repo.plan([work("a", { write: [], run, timeout: 1 })])).question.text, /after 1 s/);
  repo.team("resume");
  assert.match(repo.exits(3, "run").question.text, /4\.\nno API key/);
  repo.team("resume");
  assert.equal(repo.team("run").state, "complete");
});

test("refused work stays in place, and is handed off once a person allows it", (t) => {
  const repo = project(t);
  assert.match(
    repo.exits(3, "run", repo.plan([work("a", { run: "echo x >> extra.txt" })])).question.text,
    /extra\.txt is outside/,
  );
  repo.team("allow", "TASK-a", "extra.txt");
  repo.team("resume");
  const { files, tasks } = repo.team("run");
  assert.deepEqual([files[0].path, tasks[0].attempt], ["extra.txt", 1]);
});

test("a review that exits 0 without a verdict never passes; an agent's own finish only submits", (t) => {
  const repo = project(t);
  const run = "[ $TEAM_ATTEMPT = 1 ] || team finish --verdict pass --summary Good --json | grep -q submitted";
  assert.match(
    repo.exits(3, "run", repo.plan([work("a", { write: [], run: "true" }), review("check", ["a"], { run })])).question
      .text,
    /needs a verdict/,
  );
  repo.team("resume");
  assert.equal(repo.team("run").verdicts[0].summary, "Good");
});

test("without a host it says so, and shows a claim that works", (t) => {
  const repo = project(t);
  const { status, stdout } = repo.exec("team", ["run", repo.plan([work("a")])]);
  assert.equal(status, 3);
  assert.match(stdout, /TASK-a +no host is set/);
  repo.sh(/: (team claim .*)/.exec(stdout)[1]);
  assert.equal(repo.states().a, "claimed");
});

test("nothing of one agent reaches the next through a reused worktree", (t) => {
  // The pool keeps a checkout only if it has enough files.
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`many/${index}`, ""]));
  const repo = withSignals(t, { files: { ".gitignore": "cache\n", "README.md": "clean\n", ...many } });
  const litter = `echo $TEAM_TASK > cache; git update-index --assume-unchanged README.md; echo dirty > README.md
    git rev-parse HEAD > "$(git rev-parse --git-dir)/MERGE_HEAD"; ls -di . > $SIGNALS/first; sleep 300 & echo $! > $SIGNALS/daemon`;
  const look = `ls -di . > $SIGNALS/second; { cat README.md; ls; git status --porcelain --ignored; git ls-files -v README.md; git rev-parse -q --verify MERGE_HEAD; } > $SIGNALS/seen; true`;
  repo.team(
    "run",
    repo.plan([work("a", { write: [], run: litter }), work("b", { write: [], run: look, needs: ["TASK-a"] })]),
    "--jobs=1",
  );
  assert.equal(repo.read("../signals/second"), repo.read("../signals/first"));
  assert.equal(repo.read("../signals/seen"), "clean\nREADME.md\nmany\nH README.md\n");
  assert.equal(isAlive(repo, repo.read("../signals/daemon")), false);
});

test("the base is merged in before the final gate, so that a person is asked once", (t) => {
  const text = (first, last) => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;
  const repo = project(t, { files: { "a/poem": text(1, 9) } });
  repo.start([work("a", { run: "sed -i.old s/1/one/ a/poem && rm a/poem.old" }), gate("ship", ["a"])]);
  repo.commit({ "a/poem": text(1, "nine") });
  repo.exits(3, "run");
  repo.approve("TASK-ship");
  repo.team("land");
  assert.equal(repo.read("a/poem"), text("one", "nine"));
  assert.deepEqual(repo.events().slice(3), ["sync", "gate TASK-ship", "approve TASK-ship", "complete"]);
});
