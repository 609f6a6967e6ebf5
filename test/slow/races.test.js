import assert from "node:assert/strict";
import { chmodSync, chownSync, mkdirSync, readdirSync, watch, writeFileSync } from "node:fs";
import { test } from "node:test";
import { claim, openTeam } from "team-orchestrator";
import { gate, started, work } from "../support/sandbox.js";

const names = (count) => Array.from({ length: count }, (_, index) => `t${index}`);
const fan = (count) => [...names(count).map((name) => work(name)), gate("ship", names(count))];
const all = (processes) => Promise.all(processes.map(({ ended }) => ended));

test("32 processes claim one task, and one wins", async (t) => {
  const repo = started(t, fan(1));
  const ends = await all(names(32).map(() => repo.spawn("claim", "TASK-t0", "--json")));
  const codes = ends.map(({ stdout }) => JSON.parse(stdout).error?.code ?? "won").sort();
  assert.deepEqual(codes, [...Array(31).fill("ALREADY_CLAIMED"), "won"]);
  assert.deepEqual(repo.events(), ["start", "claim TASK-t0"]);
  assert.equal(repo.git("worktree", "list").split("\n").length, 2);
});

test("32 worktrees made at once all work; 32 finish at once and none is lost", async (t) => {
  const repo = started(t, fan(32));
  const claims = (await all(names(32).map((name) => repo.spawn("claim", `TASK-${name}`, "--json")))).map(({ stdout }) =>
    JSON.parse(stdout),
  );
  assert.deepEqual(
    claims.flatMap(({ error }) => error ?? []),
    [],
  );
  assert.equal(repo.git("branch", "--list", "team/work/*").split("\n").length, 32);

  const agents = claims.map(({ worktree }, index) => repo.at(worktree).write({ [`t${index}/file`]: `${index}` }));
  for (const { status, stderr } of await all(agents.map((agent) => agent.spawn("finish"))))
    assert.equal(status, 0, stderr);
  assert.equal(repo.events().filter((event) => event.startsWith("handoff")).length, 32);
  assert.equal(repo.events().filter((event) => event.startsWith("gate")).length, 1);
  repo.approve("TASK-ship");
  repo.team("land");
  assert.deepEqual(
    names(32).map((name) => `t${repo.read(`${name}/file`)}`),
    names(32),
  );
  assert.equal(repo.git("branch", "--list", "team/work/*"), "");
  assert.equal(repo.git("fsck", "--strict", "--no-dangling"), "");
});

test("the swap alone decides when a writer gets past the lock", async (t) => {
  const repo = started(t, fan(1));
  const start = repo.git("rev-parse", repo.branch);
  repo.team("claim", "TASK-t0", "--no-worktree");
  const rival = repo.git("rev-parse", repo.branch);
  repo.git("update-ref", `refs/heads/${repo.branch}`, start);
  // This git lets the rival's claim in just before the swap.
  const real = repo.sh("readlink $(command -v git)");
  repo.write({
    "../slow/git": `#!/bin/sh\ncase "$*" in *update-ref*) ${real} update-ref refs/heads/${repo.branch} ${rival} ${start};; esac\nexec ${real} "$@"\n`,
  });
  const team = await openTeam({
    cwd: repo.root,
    env: { ...repo.env, PATH: `${repo.path("../slow")}:${repo.env.PATH}` },
  });
  await assert.rejects(claim(team, { task: "TASK-t0", worktree: false }), { code: "ALREADY_CLAIMED" });
  assert.equal(repo.git("rev-parse", repo.branch), rival);
});

test("while git holds the ref's lock, nothing is recorded", (t) => {
  const repo = started(t, fan(1));
  const lock = `.git/refs/heads/${repo.branch}.lock`;
  repo.write({ [lock]: "" });
  repo.refused("GIT_LOCKED", "claim", "TASK-t0");
  assert.ok(repo.has(lock));
  assert.deepEqual(repo.events(), ["start"]);
});

test("a lock whose holder has died is taken over", (t) => {
  const repo = started(t, fan(1));
  const lock = repo.path(".git/team/locks", repo.id);
  mkdirSync(lock, { recursive: true });
  writeFileSync(`${lock}/${repo.sh("echo $$")}-0-0`, "");
  assert.equal(repo.team("claim", "TASK-t0", "--no-worktree").attempt, 1);
});

test("polling while an agent commits takes no index.lock", async (t) => {
  const repo = started(t, fan(2));
  const agent = repo.claim("TASK-t0").write({ "t0/file": "1" });
  const locks = [];
  for (const folder of [repo.path(".git"), agent.git("rev-parse", "--git-dir")]) {
    const watcher = watch(folder, (_event, name) => name === "index.lock" && locks.push(folder));
    t.after(() => watcher.close());
  }
  // A changed time stamp is what makes git want to refresh the index.
  for (const place of [repo, agent]) place.sh("touch -t 203001010000 README.md");
  const reads = [["status"], ["next"], ["log"], ["diff", "TASK-t0"]];
  for (const { status } of await all([repo, agent].flatMap((place) => reads.map((args) => place.spawn(...args)))))
    assert.equal(status, 0);
  assert.deepEqual(locks, []);
});

test("a read-only .git is reported as such, and can still be read", (t) => {
  const repo = started(t, fan(1));
  const paths = readdirSync(repo.path(".."), { recursive: true, withFileTypes: true }).filter(
    (entry) => !entry.isSymbolicLink(),
  );
  const folders = paths
    .filter((entry) => entry.isDirectory())
    .map((entry) => `${entry.parentPath}/${entry.name}`)
    .filter((path) => path.includes("/.git"));
  // Permissions do not bind root, so root gives the sandbox away and drops its rights once the program is loaded.
  const isRoot = process.getuid() === 0;
  if (isRoot)
    for (const path of [repo.path(".."), ...paths.map((entry) => `${entry.parentPath}/${entry.name}`)])
      chownSync(path, 65534, 65534);
  const script = `import * as team from "${import.meta.resolve("team-orchestrator")}";
    if (${isRoot}) process.setuid(65534);
    const opened = await team.openTeam();
    console.log((await team.status(opened)).state, await team.claim(opened, { task: "TASK-t0" }).catch((error) => error.code));`;
  for (const folder of folders) chmodSync(folder, 0o555);
  const { stdout, stderr } = repo.exec("node", ["--input-type=module", "-e", script]);
  for (const folder of folders) chmodSync(folder, 0o755);
  assert.equal(stdout, "active NOT_WRITABLE\n", stderr);
});
