// What a worktree's commands find there, and what becomes of it afterwards.
import assert from "node:assert/strict";
import { readlinkSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { gate, project, started, work } from "../support/sandbox.js";

const two = (more) => [work("a", more), work("b", more), gate("ship", ["a", "b"])];
const variablesIn = (text) => Object.fromEntries(text.split("\n").map((line) => line.split(/=(.*)/, 2)));

/** Whether each command passes as a check. */
function outcomesOf(t, checks) {
  const repo = started(t, [work("a", { checks: [...checks, "false"] })]);
  const { problems } = repo.claim("TASK-a").write({ "a/file": "1" }).refused("HANDOFF_REFUSED", "finish");
  return checks.map((check) => !problems.some(({ summary }) => summary.endsWith(`: ${check.trim()}`)));
}

test("a check of several lines fails at any of them", (t) => {
  const failing = [
    "false\ntrue",
    "false\r\ntrue\r\n",
    "! true\ntrue",
    "false && true\ntrue",
    "for each in false true; do\n  $each\ndone\ntrue",
    "true &&\n  false &&\n  true\ntrue",
    "grep -q x <<END\ny\nEND\ntrue",
    "# A comment's quote\n\n! true # why\ntrue",
  ];
  const passing = [
    "cd a\nname=file\ntest -f $name",
    "false || true\n! false",
    "test one \\\n  = one\ntrue",
    "test \"$(cat <<'END'\nfalse\nfalse\nEND\n)\" = 'false\nfalse'\ntrue",
    "lines=$(wc -l <<END\nfalse\nfalse\nEND\n)\ntest $lines = 2",
    "if false\nthen exit 1\nfi\ntrue",
    "fail()\n{\n  return 3\n}\nset +e\nfail\ntest $? = 3",
    "false; test $? = 1",
  ];
  assert.deepEqual(outcomesOf(t, [...failing, ...passing]), [...failing.map(() => false), ...passing.map(() => true)]);
});

test("so does a set-up command", (t) => {
  const repo = started(t, two(), { config: { worktrees: { setup: "false && true\ntrue" } } });
  repo.refused("SETUP_FAILED", "claim", "TASK-a");
});

test("each worktree has a slot and ports of its own, from set-up to teardown", async (t) => {
  const note = (step) => `env > "$TEAM_CHECKOUT/../${step}-$TEAM_TASK"`;
  const repo = started(t, two({ checks: [note("check")] }), {
    config: { worktrees: { setup: note("setup"), teardown: `${note("teardown")}; exit 4` } },
  });
  const claims = await Promise.all(["a", "b"].map((name) => repo.spawn("claim", `TASK-${name}`, "--json").ended));
  const [a, b] = ["a", "b"].map((name) => variablesIn(repo.read(`../setup-TASK-${name}`)));
  assert.deepEqual([a.TEAM_SLOT, b.TEAM_SLOT].sort(), ["1", "2"]);
  assert.ok(Math.abs(a.TEAM_PORT - b.TEAM_PORT) >= 10);
  assert.deepEqual([a.TEAM_CHECKOUT, a.TEAM_RUN], [repo.root, repo.id]);

  const agent = repo.at(JSON.parse(claims[0].stdout).worktree);
  agent.write({ "a/file": "1" }).team("finish");
  assert.ok(!repo.has("../teardown-TASK-a"));
  assert.match(repo.sh("team clean 2>&1"), /teardown command failed with exit code 4/, "TEARDOWN_FAILED");
  assert.ok(!agent.has("."));
  for (const step of ["check", "teardown"])
    assert.equal(variablesIn(repo.read(`../${step}-TASK-a`)).TEAM_PORT, a.TEAM_PORT);
});

test("no variable leads a check to the checkout's code, or to another worktree's", (t) => {
  const repo = started(t, [work("a", { checks: ['env > "$TEAM_CHECKOUT/../env-$(basename "$PWD")"'] })], {
    files: { "src/code.js": "1", ".gitignore": ".tools\nkey.json\n" },
  });
  repo.write({ ".tools/bin/tool": "#!/bin/sh\n", "key.json": "{}" });
  symlinkSync(repo.root, repo.path("../alias"));
  const agent = repo.claim("TASK-a").write({ "a/file": "1" });
  const variables = (root, tools = repo.root) => ({
    PATH: `${root}/node_modules/.bin:${tools}/.tools/bin:${repo.env.PATH}`,
    PYTHONPATH: `${root}/src:${repo.root}-other:${root}`,
    CFLAGS: `-I${root}/src -O2`,
    PROJECT_ROOT: root,
    KEY_FILE: `${repo.root}/key.json`,
  });
  const users = {
    NODE_PATH: repo.path("../alias/src"),
    CARGO_TARGET_DIR: repo.path("../shared"),
    LIB: agent.path("src"),
  };
  agent.at(".", { ...variables(repo.root), ...users }).team("finish");
  for (const name of ["TASK-a.1", "checks.scratch"]) {
    const root = agent.path("..", name);
    const seen = variablesIn(repo.read(`../env-${name}`));
    const wanted = {
      ...variables(root),
      NODE_PATH: `${root}/src`,
      LIB: `${root}/src`,
      CARGO_TARGET_DIR: `${root}/target`,
    };
    assert.deepEqual(Object.fromEntries(Object.keys(wanted).map((key) => [key, seen[key]])), wanted);
  }
});

test("copied links and paths to sibling folders lead where they do in the checkout", (t) => {
  const repo = started(t, [work("a")], {
    files: { ".worktreeinclude": "*.link\n", Makefile: "include ../rules/common.mk\n", "src/code": "1" },
  });
  repo.write({ "../rules/common.mk": "rules", "../secrets/env": "outside", "local.env": "untracked" });
  const links = { "outside.link": "../secrets/env", "local.link": "local.env", "code.link": repo.path("src/code") };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, repo.path(name));
  const agent = repo.claim("TASK-a");
  assert.deepEqual(
    ["outside.link", "local.link", "../rules/common.mk"].map((path) => agent.read(path)),
    ["outside", "untracked", "rules"],
  );
  assert.equal(readlinkSync(agent.path("code.link")), agent.path("src/code"));

  assert.deepEqual(agent.write({ "a/file": "1" }).team("finish").files, ["a/file"]);
  repo.team("clean");
  assert.deepEqual([repo.has("../app.team"), repo.read("../rules/common.mk")], [false, "rules"]);
});

test("submodules are filled from the checkout, nested ones too, and the post-checkout hook runs after", (t) => {
  const repo = project(t);
  const add = (name) =>
    `git -c protocol.file.allow=always submodule -q add "$PWD/../${name}" ${name} && git commit -qm ${name}`;
  for (const name of ["inner", "outer", "unwanted"])
    repo.sh(`git init -q ../${name} && cd ../${name} && echo ${name} > file && git add . && git commit -qm first`);
  repo.at("../outer").sh(add("inner"));
  repo.sh(
    `${add("outer")} && ${add("unwanted")} && git -c protocol.file.allow=always submodule -q update --init --recursive`,
  );
  repo.sh("git submodule -q deinit unwanted && rm -rf ../inner ../outer ../unwanted");
  repo.write({ ".git/hooks/post-checkout": '#!/bin/sh\necho "$* $(cat outer/inner/file)" > hooked\nexit 5\n' });
  repo.start(two());
  const settings = repo.read(".git/config");

  const { stdout, stderr } = repo.exec("team", ["claim", "TASK-a", "--json"]);
  const { worktree, commit } = JSON.parse(stdout);
  const agent = repo.at(worktree);
  assert.equal(agent.read("hooked"), `${"0".repeat(40)} ${commit} 1 inner\n`);
  assert.match(stderr, /post-checkout hook failed/, "POST_CHECKOUT_FAILED");
  assert.deepEqual([agent.has("unwanted/file"), repo.read(".git/config")], [false, settings]);
  assert.deepEqual(agent.write({ "a/file": "1" }).team("finish").files, ["a/file"]);

  repo.sh("git submodule -q deinit -f --all");
  assert.match(repo.sh("team claim TASK-b 2>&1"), /submodule outer could not be checked out/, "SUBMODULE_MISSING");
});

test("a failed install is told, and leaves the task to its agent; a missing tool is not asked for", (t) => {
  const repo = started(t, two(), { files: { "package.json": "{}", "pnpm-lock.yaml": "" } });
  repo.configure({ worktrees: {} });
  assert.doesNotMatch(repo.sh("team claim TASK-a 2>&1"), /install failed/);
  repo.write({ "../bin/pnpm": "#!/bin/sh\necho no registry; exit 9\n" });
  assert.match(repo.sh("team claim TASK-b 2>&1"), /install failed with exit code 9.*no registry/s, "NOT_INSTALLED");
  assert.equal(repo.states().b, repo.states().a);
});

test("a set-up command that only installs is run once, and false turns the install off", (t) => {
  const installs = (worktrees) => {
    const repo = started(t, two(), { files: { "package.json": "{}", "pnpm-lock.yaml": "" }, config: { worktrees } });
    repo.write({ "../bin/pnpm": '#!/bin/sh\nmkdir -p node_modules; echo "$*" >> node_modules/calls\n' });
    const agent = repo.claim("TASK-a");
    return agent.has("node_modules") ? agent.read("node_modules/calls") : "";
  };
  assert.equal(installs({ setup: "pnpm install" }), "install\n");
  assert.equal(installs({ setup: "pnpm i && pnpm build" }), "i\nbuild\n");
  assert.equal(installs({ setup: "true" }), "install --frozen-lockfile\n");
  assert.equal(installs({ install: "pnpm own", setup: "pnpm build" }), "own\nbuild\n");
  assert.equal(installs({ install: false }), "");
});
