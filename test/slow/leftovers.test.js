// What one attempt or check does to the machine must not reach another.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gate, onPath, project, until, work } from "../support/sandbox.js";

const onLinux = { skip: process.platform !== "linux" };

/** Starts a process that leaves its parent and session, and notes its id. */
const daemon = (name, prefix = "") =>
  `(${prefix} setsid sh -c 'echo $$ > "$0"; cd /; exec sleep 60' "$HOME/${name}.pid" >/dev/null 2>&1 &); until test -s "$HOME/${name}.pid"; do sleep .05; done`;
const isAlive = (name) => `ps -o stat= -p "$(cat "$HOME/${name}.pid")" | grep -qv Z`;

test("no daemon outlives the agent or check that started it, and those of set-up last until teardown", onLinux, (t) => {
  const repo = project(t, {
    config: { worktrees: { setup: `rm -f "$HOME/setup.pid"; ${daemon("setup", 'env -i PATH="$PATH"')}` } },
  });
  const run = `${daemon("agent")}; ${daemon("bare", 'env -i PATH="$PATH"')}; mkdir a; echo 1 > a/file`;
  const checks = [daemon("check"), ...["agent", "bare", "check"].map((name) => `! ${isAlive(name)}`), isAlive("setup")];
  assert.equal(repo.team("run", repo.plan([work("a", { run, checks })])).state, "complete");
  assert.equal(repo.exec("sh", ["-c", isAlive("setup")]).status, 1);
});

test("a worktree in which the user has a process is not used again, and the process lives", onLinux, async (t) => {
  const repo = project(t);
  const run = (name, more) => `mkdir ${name}; echo 1 > ${name}/file; pwd > "$HOME/${name}"; ${more}`;
  const plan = repo.plan([
    work("a", { run: run("a", 'until test -e "$HOME/entered"; do sleep .05; done') }),
    work("b", { needs: ["TASK-a"], run: run("b", 'until test -e "$HOME/tried"; do sleep .05; done') }),
  ]);
  const { ended } = repo.spawn("run", plan);
  await until(() => repo.has("../home/a") && repo.read("../home/a"));
  const script =
    'touch "$HOME/entered"; until test -s "$HOME/b"; do sleep .05; done; touch b/stray; touch "$HOME/tried"';
  spawn("sh", ["-c", script], { cwd: repo.read("../home/a").trim(), env: repo.env, stdio: "ignore" });
  assert.equal((await ended).status, 0);
  assert.equal(repo.git("ls-tree", "--name-only", `team/run/${repo.team("status").run}:b`), "file");
});

test("a check that fails beside another process's is tried once more alone, and only then", async (t) => {
  const repo = project(t);
  // The first holds a resource until the second has failed to get it.
  const hold = `echo >> "$HOME/tries"; mkdir "$HOME/port" || { touch "$HOME/met"; exit 1; }
    until test -e "$HOME/met"; do sleep .05; done; sleep .3; rm -r "$HOME/port"`;
  const names = ["a", "b", "c"];
  const checks = { a: [hold], b: [hold], c: ['echo >> "$HOME/tries"; false'] };
  repo.start([...names.map((name) => work(name, { checks: checks[name] })), gate("ship", names)]);
  const [a, b, c] = names.map((name) => repo.claim(`TASK-${name}`).write({ [`${name}/file`]: "1" }));
  for (const { status, stderr } of await Promise.all([a, b].map((agent) => agent.spawn("finish").ended)))
    assert.equal(status, 0, stderr);
  assert.equal(repo.read("../home/tries").length, 3);
  c.refused("HANDOFF_REFUSED", "finish");
  assert.equal(repo.read("../home/tries").length, 4);
});

test("an agent that ended in time is not timed out because team was suspended", async (t) => {
  const repo = project(t);
  // More output than a pipe holds, so the agent cannot even end until team wakes.
  const run = 'touch "$HOME/began"; until test -e "$HOME/go"; do sleep .05; done; seq 100000; mkdir a; echo 1 > a/file';
  const { pid, ended } = repo.spawn("run", repo.plan([work("a", { run, timeout: 4 })]));
  await until(() => repo.has("../home/began"));
  process.kill(pid, "SIGSTOP");
  repo.write({ "../home/go": "" });
  await sleep(4500);
  process.kill(pid, "SIGCONT");
  const { status, stdout, stderr } = await ended;
  assert.equal(status, 0, stdout + stderr);
});

test("a user who is not root gets past a read-only parent folder and read-only leftovers", onLinux, (t) => {
  const repo = project(t, { files: { ".gitignore": ".cache\n" } });
  const litter = "mkdir -p .cache/mod/deep; touch .cache/mod/deep/file; chmod -R a-w .cache; chmod 0 .cache/mod/deep";
  const task = (name, more) => work(name, { run: `mkdir ${name}; pwd > ${name}/file; ${litter}`, ...more });
  const plan = repo.plan([task("a"), task("b", { needs: ["TASK-a"], checks: ["true"] })]);
  // Without its capabilities, root is held to file modes like anyone.
  const [program, ...before] = process.getuid() === 0 ? [onPath("setpriv"), "--bounding-set=-all", "team"] : ["team"];
  const team = (...args) => repo.exec(program, [...before, ...args, "--json"]);
  repo.sh("chmod 555 ..");
  try {
    for (const args of [["run", plan], ["land"]]) {
      const { status, stdout, stderr } = team(...args);
      assert.equal(status, 0, stdout + stderr);
    }
    assert.ok(repo.read("b/file").startsWith(repo.path("../home/.local/state/team/app-")));
    assert.equal(repo.sh("ls -A ../home/.local/state/team"), "");

    repo.sh("chmod 555 ../home/.local/state/team");
    assert.equal(JSON.parse(team("run", plan).stdout).error.code, "NO_PLACE_FOR_WORKTREES");
  } finally {
    repo.sh("chmod -R u+w ..");
  }
});
