import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, renameSync } from "node:fs";
import { test } from "node:test";
import { gate, project, repository, review, sandbox, started, work } from "../support/sandbox.js";

const PASS = `echo '{"summary":"Good","verdict":"pass"}' > "$TEAM_RESULT"`;

/** The whole job, from a plan to a verified landing. */
function landsARun(repo, run = "mkdir -p a && echo new > a/file") {
  repo.exits(
    3,
    "run",
    repo.plan([
      work("a", { run, checks: ["test -d a"] }),
      review("check", ["a"], { run: PASS }),
      gate("ship", ["check"]),
    ]),
  );
  repo.approve("TASK-ship");
  assert.ok(repo.team("land").commit);
  repo.team("verify");
}

const cloneOf = (repo, ...options) => {
  repo.git("clone", "-q", ...options, `file://${repo.root}`, "../clone");
  return repo.at("../clone");
};

const LAYOUTS = {
  "SHA-256 objects": (t) => project(t, { initArguments: ["--object-format=sha256"] }),
  "a path with spaces and Chinese": (t) => project(t, { name: "我的 项目's" }),
  "a shallow clone": (t) => cloneOf(project(t), "--depth=1"),
  "a git directory kept elsewhere": (t) => project(t, { initArguments: ["--separate-git-dir=../store"] }),
  "a group-shared repository": (t) => project(t, { initArguments: ["--shared=group"] }),
  "a detached HEAD": (t) => {
    const repo = project(t);
    repo.git("switch", "-q", "--detach");
    return repo;
  },
  "a linked worktree as the checkout": (t) => {
    const repo = repository(t);
    repo.git("worktree", "add", "-q", "../linked");
    const linked = repo.at("../linked");
    linked.team("init");
    return linked;
  },
  "a moved checkout with packed refs and objects": (t) => {
    const repo = project(t);
    repo.git("gc", "-q");
    renameSync(repo.root, repo.path("../moved"));
    return repo.at("../moved");
  },
  "no commit yet": (t) => {
    const repo = sandbox(t).at("empty");
    mkdirSync(repo.root);
    repo.git("init", "-q");
    repo.team("init");
    return repo;
  },
  "a submodule": (t) => {
    const repo = project(t);
    repo.sh(
      'git clone -q . ../library && git -c protocol.file.allow=always submodule -q add "$PWD/../library" vendor && git commit -qm vendor && git config submodule.recurse true',
    );
    return repo;
  },
};

test("a run lands in a repository that keeps its refs in a reftable", (t) => {
  const initArguments = ["--ref-format=reftable"];
  if (sandbox(t).exec("git", ["init", ...initArguments]).status !== 0) return t.skip("needs git 2.45");
  const repo = project(t, { initArguments });
  landsARun(repo);
  assert.equal(repo.read("a/file"), "new\n");
});

for (const [name, make] of Object.entries(LAYOUTS)) {
  test(`a run lands in a repository with ${name}`, (t) => {
    const repo = make(t);
    landsARun(repo);
    assert.deepEqual([repo.read("a/file"), repo.git("status", "--porcelain")], ["new\n", ""]);
  });
}

test("a run lands from a subfolder", (t) => {
  const repo = project(t, { files: { "deep/er/x": "1" } });
  landsARun(repo.at("deep/er"));
  assert.equal(repo.read("a/file"), "new\n");
});

test("agents see all of a sparse checkout, and the user's stays sparse", (t) => {
  const repo = project(t, { files: { "a/old": "1", "hidden/x": "2" } });
  repo.git("sparse-checkout", "set", "a", ".team-orchestrator");
  landsARun(repo, "cp hidden/x a/file");
  assert.deepEqual([repo.read("a/file"), repo.has("hidden")], ["2", false]);
});

test("a file that a filter stores as a pointer, as LFS does, is pinned by that pointer", (t) => {
  const repo = repository(t, { ".gitattributes": "*.bin filter=store\n" });
  repo.git("config", "filter.store.clean", 'id=$(git hash-object -w --stdin) && echo "pointer $id"');
  repo.git("config", "filter.store.smudge", "git cat-file blob $(cut -d' ' -f2)");
  repo.team("init");
  landsARun(repo, "mkdir a && echo weights > a/model.bin");
  assert.equal(repo.read("a/model.bin"), "weights\n");
  assert.match(repo.git("show", "HEAD:a/model.bin"), /^pointer /);
});

test("a large binary deliverable is pinned by its bytes", (t) => {
  const repo = started(t, [work("a"), gate("ship", ["a"])]);
  const content = Buffer.alloc(40 * 1024 * 1024, "\0\xff\r\n", "latin1");
  repo.deliver("TASK-a", { "a/big": content });
  const { files } = JSON.parse(
    repo.git("show", `${repo.branch}:.team-orchestrator/runs/${repo.id}/results/TASK-a.1.json`),
  );
  assert.equal(files[0].sha256, createHash("sha256").update(content).digest("hex"));
});

test("without a git identity it is refused with a step that works", (t) => {
  const repo = repository(t).write({ "../home/.gitconfig": "[user]\nuseConfigOnly = true\n" });
  const error = repo.refused("NO_IDENTITY", "init");
  assert.equal(repo.git("status", "--porcelain"), "");
  repo.paste(error);
  repo.team("init");
});

test("outside a repository it is refused", (t) => {
  sandbox(t).refused("NOT_A_REPOSITORY", "status");
});

test("another project's state folder is of no use before a new init", (t) => {
  const original = project(t);
  const other = repository(t, { "other.txt": "1" });
  cpSync(original.path(".team-orchestrator"), other.path(".team-orchestrator"), { recursive: true });
  other.refused("FOREIGN_PROJECT", "status");
  other.paste(other.refused("FOREIGN_PROJECT", "start", other.plan([work("a")])));
  assert.notEqual(other.team("init").project, original.team("init").project);
  other.start([work("a")]);
});

test("a project of a newer format is refused, naming the version needed", (t) => {
  const repo = project(t);
  repo.write({ ".team-orchestrator/project.json": '{ "format": 7, "new": true }' });
  assert.match(repo.refused("NEWER_FORMAT", "start", repo.plan([work("a")])).summary, /format 7/);
});

test("commit.gpgSign signs every event", (t) => {
  const repo = project(t);
  repo.sh(`ssh-keygen -q -t ed25519 -N '' -f ../key && echo "user@example.com $(cat ../key.pub)" > ../signers`);
  const settings = {
    "gpg.format": "ssh",
    "user.signingKey": repo.path("../key"),
    "gpg.ssh.allowedSignersFile": repo.path("../signers"),
    "commit.gpgSign": "yes",
  };
  for (const setting of Object.entries(settings)) repo.git("config", ...setting);
  const before = repo.git("rev-parse", "HEAD");
  landsARun(repo);
  assert.match(repo.git("log", "--format=%G?", `${before}..`), /^(G\n){9}G$/);
});

test("a full disk gives a clear error and changes nothing", (t) => {
  const repo = started(t, [work("a")]);
  const agent = repo.claim("TASK-a").write({ "a/file": "1" });
  const tip = repo.git("rev-parse", repo.branch);
  // From the given write on, every write fails as it would on a full disk.
  repo.write({
    "../full.cjs": `const fs = require("fs"), write = fs.writeFileSync; let left = Number(process.env.WRITES);
      fs.writeFileSync = (...args) => { if (left-- > 0) return write(...args); throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" }); };`,
  });
  for (const WRITES of [0, 2, 5, 9]) {
    agent.at(".", { WRITES, NODE_OPTIONS: `--require ${repo.path("../full.cjs")}` }).refused("DISK_FULL", "finish");
    assert.equal(repo.git("rev-parse", repo.branch), tip);
  }
  assert.deepEqual(agent.team("finish").files, ["a/file"]);
});

test("a fresh clone reads a landed run from its history", (t) => {
  const repo = project(t);
  landsARun(repo);
  repo.team("clean");
  assert.equal(repo.git("branch", "--list", "team/*"), "");
  const clone = cloneOf(repo);
  assert.deepEqual([clone.team("status").landed, clone.events().length], [true, 8]);
});
