// Events of a run that a remote holds: the push is the swap.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { gate, project, work } from "../support/sandbox.js";
import { served, shared } from "../support/server.js";

const END = gate("ship", ["a", "b"]);

/** What a command that succeeds with a warning prints. */
function warned(clone, ...args) {
  const { status, stdout, stderr } = clone.exec("team", [...args, "--json"]);
  assert.equal(status, 0, stdout + stderr);
  return { ...JSON.parse(stdout), code: /\[(\w+)\]/.exec(stderr)?.[1], action: /^hint: (.*)/m.exec(stderr)?.[1] };
}

test("a task is claimed in one clone, its gate answered in another, and the run landed in a third", async (t) => {
  const { repo, server, run, branch } = await shared(t, [work("a"), gate("ship", ["a"])]);
  const [worker, reader] = [server.clone("worker", "--depth=1"), server.clone("reader")];
  const attempt = worker.claim("TASK-a", "--run", run);
  assert.match(repo.refused("ALREADY_CLAIMED", "claim", "TASK-a").summary, /worker/);
  attempt.write({ "a/one.txt": "1\n" }).team("finish");

  assert.deepEqual(reader.states(), { a: "done", ship: "waiting" });
  assert.equal(reader.approve("TASK-ship").state, "complete");
  assert.deepEqual(server.events(branch), ["start", "claim", "handoff", "gate", "approve", "complete"]);
  repo.team("land");
  assert.equal(repo.read("a/one.txt"), "1\n");
  assert.equal(server.bare.git("for-each-ref", "--format=%(refname:short)"), `main\n${branch}`);
});

test("clones that claim one task at once: one wins", async (t) => {
  const { server, branch } = await shared(t, [work("a")]);
  const clones = ["one", "two", "three", "four"].map((name) => server.clone(name));
  server.hook("pre-receive", "sleep 1");
  const ends = await Promise.all(
    clones.map((clone) => clone.spawn("claim", "TASK-a", "--no-worktree", "--json").ended),
  );
  const codes = ends.map(({ stdout }) => JSON.parse(stdout).error?.code ?? "won");
  assert.deepEqual(codes.sort(), ["ALREADY_CLAIMED", "ALREADY_CLAIMED", "ALREADY_CLAIMED", "won"]);
  assert.deepEqual(server.events(branch), ["start", "claim"]);
});

test("a handoff that loses a race is recorded without running its checks again", async (t) => {
  const { repo, server, branch } = await shared(t, [
    work("a", { checks: ['echo ran >> "$HOME/checks"'] }),
    work("b"),
    END,
  ]);
  const rival = server.clone("rival");
  const attempt = repo.claim("TASK-a").write({ "a/one.txt": "1\n" });
  // The rival's claim gets in while the server looks at the handoff.
  server.hook(
    "pre-receive",
    `rm "$0"; cd ${rival.root} && env -i PATH="$PATH" HOME="$HOME" team claim TASK-b --no-worktree`,
  );
  attempt.team("finish");
  assert.equal(repo.read("../home/checks"), "ran\n");
  assert.deepEqual(server.events(branch), ["start", "claim", "claim", "handoff"]);
});

test("offline, every event is refused with nothing changed, and a read says that it may be old", async (t) => {
  const { repo, server, branch } = await shared(t, [work("a"), work("b"), END]);
  const attempt = repo.claim("TASK-a").write({ "a/one.txt": "1\n" });
  await server.stop();
  const before = [repo.git("for-each-ref"), repo.git("worktree", "list")];
  for (const command of [["claim", "TASK-b"], ["pause"], ["cancel"], ["start", repo.plan([work("c")]), "--shared"]])
    repo.refused("REMOTE_UNREACHABLE", ...command);
  const error = attempt.refused("REMOTE_UNREACHABLE", "finish");
  assert.deepEqual([repo.git("for-each-ref"), repo.git("worktree", "list")], before);
  const status = warned(repo, "status");
  assert.deepEqual([status.code, status.tasks[0].state], ["RUN_OUT_OF_DATE", "claimed"]);

  await server.start();
  repo.paste(error);
  attempt.team("finish");
  assert.deepEqual(server.events(branch), ["start", "claim", "handoff"]);
});

test("a push whose answer is lost is looked for, not made twice", async (t) => {
  const { repo, server, branch } = await shared(t, [work("a"), work("b"), END]);
  // The ref has moved by now, and receive-pack has yet to say so.
  server.hook("reference-transaction", 'test "$1" != committed || kill -9 $PPID');
  assert.equal(repo.deliver("TASK-a", { "a/one.txt": "1\n" }).outcome, "done");
  assert.deepEqual(server.events(branch), ["start", "claim", "handoff"]);
});

test("when the server goes away in mid-push, the same command finds out and goes on", async (t) => {
  const { repo, server } = await served(t);
  const twice = async (folder, ...args) => {
    server.hook("reference-transaction", `test "$1" != committed || kill -9 -${server.pid}`);
    const { stdout } = await folder.spawn(...args, "--json").ended;
    assert.equal(JSON.parse(stdout).error.code, "PUSH_UNKNOWN");
    server.hook("reference-transaction", null);
    await server.start();
    return folder.team(...args);
  };
  const { run } = await twice(repo, "start", repo.plan([work("a"), work("b"), END]), "--shared");
  const { worktree } = await twice(repo, "claim", "TASK-a");
  await twice(repo.at(worktree).write({ "a/one.txt": "1\n" }), "finish");
  assert.equal(server.bare.git("for-each-ref", "--format=%(refname:short)", "refs/heads/team"), `team/run/${run}`);
  assert.deepEqual(server.events(`team/run/${run}`), ["start", "claim", "handoff"]);
});

test("a server's refusal is shown, and is not retried as a lost race", async (t) => {
  const { repo, server, branch } = await shared(t, [work("a")]);
  server.hook("pre-receive", "echo closed for the night; exit 1");
  assert.match(repo.refused("PUSH_REFUSED", "claim", "TASK-a").detail, /closed for the night/);
  assert.equal(repo.git("rev-parse", branch), server.bare.git("rev-parse", branch));
  assert.deepEqual(repo.states(), { a: "ready" });
});

test("a rewound or deleted run is neither followed nor revived, until a person says so", async (t) => {
  const { repo, server, branch } = await shared(t, [work("a"), work("b"), END]);
  repo.deliver("TASK-a", { "a/one.txt": "1\n" });
  const [tip, earlier] = repo.git("rev-parse", branch, `${branch}~2`).split("\n");

  server.bare.git("update-ref", `refs/heads/${branch}`, earlier);
  assert.match(repo.paste(repo.refused("RUN_REWOUND", "claim", "TASK-b")), /claim TASK-a/);
  const status = warned(repo, "status");
  assert.deepEqual([status.code, status.tip], ["RUN_REWOUND", tip]);
  assert.equal(server.bare.git("rev-parse", branch), earlier);

  server.bare.git("update-ref", "-d", `refs/heads/${branch}`);
  const error = repo.refused("RUN_DELETED", "claim", "TASK-b");
  assert.equal(server.bare.git("for-each-ref", "refs/heads/team"), "");
  repo.paste(error);
  assert.equal(repo.team("claim", "TASK-b").attempt, 1);

  server.bare.git("update-ref", `refs/heads/${branch}`, earlier);
  repo.git("branch", "-D", branch);
  assert.equal(repo.team("status").tip, earlier);
});

test("a forged commit is not followed, by a clone that knew the run or by a new one", async (t) => {
  const { repo, server, run, branch } = await shared(t, [work("a"), work("b"), END]);
  repo.deliver("TASK-a", { "a/one.txt": "1\n" });
  const good = repo.git("rev-parse", branch);
  const forger = server.clone("forger", "--branch", branch);
  const path = `.team-orchestrator/runs/${run}/plan.json`;
  forger.commit({ [path]: forger.read(path).replace('"Build b"', '"Build b", "run": "touch hacked"') }, "tweak");
  forger.git("push", "-q");

  assert.match(repo.paste(repo.refused("RUN_FORGED", "work", run)), /Author: forger/);
  assert.deepEqual([warned(repo, "status").code, repo.git("rev-parse", branch)], ["RUN_FORGED", good]);
  const fresh = server.clone("fresh");
  fresh.refused("RUN_FORGED", "work", run);
  fresh.git("branch", branch, `origin/${branch}`);
  fresh.refused("RUN_FORGED", "claim", "TASK-b");

  server.bare.git("update-ref", `refs/heads/${branch}`, good);
  repo.team("claim", "TASK-b");
});

test("events skip the pre-push hook, and leave tags and FETCH_HEAD alone", async (t) => {
  const { repo, server } = await served(t);
  repo.write({ ".git/hooks/pre-push": "#!/bin/sh\nexit 1\n" });
  repo.git("config", "push.followTags", "true");
  repo.git("tag", "-a", "-m", "private", "private");
  server.bare.git("tag", "theirs", "main");
  repo.team("start", "--shared", repo.plan([work("a")]));
  repo.team("claim", "TASK-a", "--no-worktree");
  assert.deepEqual([repo.git("tag"), server.bare.git("tag")], ["private", "theirs"]);
  assert.equal(repo.has(".git/FETCH_HEAD"), false);
});

test("the user's way to reach a remote may lie in the environment", async (t) => {
  const { repo, server } = await served(t);
  repo.git("remote", "set-url", "origin", "alias:server.git");
  const configured = repo.at(".", {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${server.url.replace("server.git", "")}.insteadOf`,
    GIT_CONFIG_VALUE_0: "alias:",
    GIT_CONFIG_PARAMETERS: "'core.hooksPath'='nowhere'",
    GIT_SSH_COMMAND: "false",
    EDITOR: "true",
  });
  const { status, stderr } = configured.exec("team", ["start", repo.plan([work("a")]), "--shared"]);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.deepEqual(server.clone("other").states(), { a: "ready" });
});

const LFS = spawnSync("sh", ["-c", "command -v git-lfs"], { encoding: "utf8" }).stdout.trim();

test("a deliverable in Git LFS reaches the other clones", { skip: !LFS && "git-lfs is not installed" }, (t) => {
  const repo = project(t);
  repo.sh(
    `ln -s '${LFS}' ../bin/git-lfs && git lfs install --skip-repo && git lfs track '*.bin' && git add . && git commit -m lfs`,
  );
  repo.git("clone", "-q", "--bare", ".", "../server.git");
  const url = `file://${repo.path("../server.git")}`;
  repo.git("remote", "add", "origin", url);
  const { run } = repo.team("start", repo.plan([work("a"), work("b"), END]), "--shared");
  repo.deliver("TASK-a", { "a/model.bin": "weights\n" });
  repo.git("clone", "-q", url, "../other");
  const attempt = repo.at("../other").claim("TASK-b", "--run", run);
  assert.equal(attempt.read("a/model.bin"), "weights\n");
  attempt.write({ "b/model.bin": "more\n" }).team("finish");
  repo.approve("TASK-ship");
  repo.team("land");
  assert.equal(repo.read("b/model.bin"), "more\n");
});

test("the remote is the named one, else origin or the only one", (t) => {
  const repo = project(t);
  const plan = repo.plan([work("a")]);
  repo.refused("NO_REMOTE", "start", plan, "--shared");
  for (const name of ["east", "west"]) {
    repo.git("clone", "-q", "--bare", ".", `../${name}.git`);
    repo.git("remote", "add", name, `../${name}.git`);
  }
  repo.refused("SEVERAL_REMOTES", "start", plan, "--shared");
  repo.refused("UNKNOWN_REMOTE", "start", plan, "--shared=--upload-pack=true");
  const { run } = repo.team("start", plan, "--shared", "west");
  repo.git("remote", "add", "origin", "../east.git");
  repo.team("pause");
  assert.match(repo.at("../west.git").git("log", "-1", "--format=%s", `team/run/${run}`), /pause/);
  assert.equal(repo.at("../east.git").git("for-each-ref", "refs/heads/team"), "");
});

test("a local run that someone pushed is not taken up by another clone", async (t) => {
  const { repo, server } = await served(t);
  const run = repo.start([work("a")]);
  repo.git("push", "-q", "origin", repo.branch);
  const other = server.clone("other");
  other.refused("NO_RUN", "status");
  assert.match(other.paste(other.refused("RUN_NOT_SHARED", "work", run)), /start/);
  other.refused("UNKNOWN_RUN", "work", "RUN-000000000000");
});
