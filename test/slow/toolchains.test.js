// Real package managers and no registry: right code passes with what the user has, and wrong code does not.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { gate, onPath, project, repository, work } from "../support/sandbox.js";

const OFFLINE = "offline=true\nupdate-notifier=false\n";
const manifest = (name, more) => `${JSON.stringify({ name, version: "1.0.0", ...more }, null, 2)}\n`;
const lend = (repo, name, path = onPath(name)) => symlinkSync(path, repo.path("../bin", name));
const needs = (name) => ({ skip: !onPath(name) && `needs ${name}` });

/** Hands off wrong code, which must be refused, and then right code. Returns the delivered files. */
function wrongThenRight(repo, checks, path, wrong, right) {
  repo.start([work("a", { write: ["**"], checks })]);
  const agent = repo.claim("TASK-a");
  assert.deepEqual(
    agent.write({ [path]: wrong }).refused("HANDOFF_REFUSED", "finish").codes,
    checks.map(() => "CHECK_FAILED"),
  );
  agent.write({ [path]: right });
  const { files, state } = agent.team("finish");
  assert.equal(state, "complete");
  return files;
}

/** An npm workspace whose user has installed `left`, which can no longer be had from anywhere. */
function workspace(t, { isLocked }) {
  const repo = repository(t, {
    "package.json": manifest("app", { workspaces: ["packages/*"], dependencies: { left: "1.0.0" } }),
    "packages/core/package.json": manifest("core"),
    "packages/core/index.js": "module.exports = 1;\n",
    "check.js": 'require("assert").equal(require("core"), require("left"));\n',
  });
  repo.write({
    "../home/.npmrc": OFFLINE,
    "node_modules/left/package.json": manifest("left"),
    "node_modules/left/index.js": "module.exports = 2;\n",
  });
  repo.sh(
    `npm install --no-audit ${isLocked ? "&& git add package-lock.json && git commit -qm lock" : "--no-package-lock"}`,
  );
  repo.team("init");
  return repo;
}

for (const isLocked of [false, true]) {
  test(`an npm workspace ${isLocked ? "with" : "without"} a lock file or a .gitignore is checked offline`, (t) => {
    const repo = workspace(t, { isLocked });
    repo.sh("ln -sfn $PWD/packages/core node_modules/core");
    const [path, code] = ["packages/core/index.js", (value) => `module.exports = ${value};\n`];
    assert.deepEqual(wrongThenRight(repo, ["node check.js"], path, code(3), code(2)), [path]);
    assert.equal(repo.read("node_modules/core/index.js"), code(1));
  });
}

test("node_modules that set-up links to the checkout's does not lead checks to the checkout's packages", (t) => {
  const repo = workspace(t, { isLocked: false });
  repo.commit({ "packages/core/index.js": "module.exports = 2;\n" });
  repo.configure({ worktrees: { setup: 'ln -s "$TEAM_CHECKOUT/node_modules" .' } });
  const path = "packages/core/index.js";
  assert.deepEqual(wrongThenRight(repo, ["node check.js"], path, "syntax error", "module.exports = 1 + 1;"), [path]);
});

test("a new dependency in a sibling folder is installed, and the lock file follows", (t) => {
  const repo = repository(t, { "package.json": manifest("app") });
  repo.write({ "../home/.npmrc": OFFLINE, "../left/package.json": manifest("left"), "../left/index.js": "" });
  repo.sh("npm install --no-audit && git add . && git commit -qm lock && team init");
  repo.start([work("a", { write: ["package.json"], checks: ["node -e 'require(\"left\")'"] })]);
  const agent = repo.claim("TASK-a");
  const wanting = (left) => agent.write({ "package.json": manifest("app", { dependencies: { left } }) });
  assert.ok(wanting("9.9.9").refused("HANDOFF_REFUSED", "finish").codes.includes("INSTALL_FAILED"));
  const { files, state } = wanting("file:../left").team("finish");
  assert.deepEqual([files.sort(), state], [["package-lock.json", "package.json"], "complete"]);
  assert.match(repo.git("show", `${repo.branch}:package-lock.json`), /"resolved": "\.\.\/left"/);
});

const CALC = "def add(a, b):\n    return a + b\n";
const origin = (repo, editable) => JSON.stringify({ url: `file://${repo.root}`, dir_info: { editable } });
/** What each kind of install leaves among the user's packages. */
const PYTHON_INSTALLS = {
  "a path file, in an active environment elsewhere": {
    folder: "../environment",
    files: (repo) => ({ "__editable__.calc-1.pth": `${repo.root}/src\n` }),
  },
  "a finder, in the checkout's environment": {
    folder: "venv",
    files: (repo) => ({
      "__editable__.calc-1.pth": "import __editable___calc_1_finder\n",
      "__editable___calc_1_finder.py": `import sys\nsys.path.append('${repo.root}/src')\n`,
    }),
  },
  "a copy": {
    folder: ".venv",
    files: (repo) => ({ "calc/__init__.py": CALC, "calc-1.dist-info/direct_url.json": origin(repo, false) }),
  },
};

for (const [kind, { folder, files }] of Object.entries(PYTHON_INSTALLS)) {
  test(`Python imports the attempt's code and the user's packages: ${kind}`, needs("python3"), (t) => {
    const base = project(t, {
      files: { "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n', "src/calc/__init__.py": CALC },
      name: "my app",
    });
    // What PATH has may be a version manager's script, which needs the real HOME.
    const python = execFileSync(onPath("python3"), ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" });
    lend(base, "python3", python.trim());
    base.sh(`python3 -m venv --without-pip ${folder}`);
    base.at(base.sh(`echo ${folder}/lib/*/site-packages`)).write({
      ...files(base),
      "tester.py": "def main():\n    import calc\n    assert calc.add(1, 2) == 3\n",
      "tester-1.dist-info/entry_points.txt": "[console_scripts]\ntester = tester:main\n",
    });
    const active = { VIRTUAL_ENV: base.path(folder), PATH: `${base.path(folder, "bin")}:${base.env.PATH}` };
    const repo = base.at(".", folder === "venv" ? {} : active);
    const checks = [
      "tester",
      "python -c 'import tester; tester.main()'",
      ...(folder === "venv" ? ["venv/bin/tester"] : []),
    ];
    const path = "src/calc/__init__.py";
    assert.deepEqual(wrongThenRight(repo, checks, path, CALC.replace("+", "-"), `${CALC}# Right\n`), [path]);
  });
}

test("a Python that can make no environment is named, and nothing is installed into the user's", (t) => {
  const repo = project(t, { files: { "requirements.txt": "left\n" } });
  const broken = '#!/bin/sh\necho "$1" >> "$HOME/calls"; exit 1\n';
  repo.write({ "../bin/python3": broken, "../bin/python": broken }).start([work("a")]);
  assert.match(repo.sh("team claim TASK-a 2>&1"), /no Python environment of its own/, "NO_VIRTUAL_ENV");
  assert.doesNotMatch(repo.read("../home/calls"), /-m/);
});

test("an agent's own git leaves out build output that the project does not ignore", needs("make"), (t) => {
  const repo = project(t, { files: { Makefile: "all:\n\techo > main.o\n" } });
  lend(repo, "make");
  repo.write({ "../home/.config/git/ignore": "*.swp\n" });
  const run =
    "make; touch notes.swp code.c; git add -A; git init -q $HOME/other; cd $HOME/other; ! git check-ignore a.o";
  const { run: id } = repo.team("run", repo.plan([work("a", { write: ["**"], run })]));
  assert.equal(repo.git("diff", "--name-only", "main", `team/run/${id}`, "--", ":!.team-orchestrator"), "code.c");
});

test("an unlocked git-crypt repository is readable in a worktree, and stays encrypted", needs("git-crypt"), (t) => {
  const repo = project(t);
  lend(repo, "git-crypt");
  repo.sh("git-crypt init");
  repo.commit({ ".gitattributes": "*.secret filter=git-crypt\n", "a/old.secret": "plain" });
  repo.start([work("a", { checks: ["grep -q plain a/old.secret"] }), gate("ship", ["a"])]);
  repo.deliver("TASK-a", { "a/new.secret": "plain" });
  assert.match(repo.git("cat-file", "blob", `${repo.branch}:a/new.secret`), /^\0GITCRYPT/);
});
