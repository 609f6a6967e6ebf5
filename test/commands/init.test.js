import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { installHusky } from "../support/hooks.js";
import { project, repository, sandbox, work } from "../support/sandbox.js";

const PROJECT_FILE = ".team-orchestrator/project.json";
const HUSKY_LINE = /^\[ ! -f \.team-orchestrator\/hooks\.sh \].*\n/m;

test("init commits its own lines alone, also in files that the user has staged and unstaged edits in", (t) => {
  const repo = repository(t, { a: "1\n", b: "1\n" });
  installHusky(repo, { "pre-commit": "#!/bin/sh\necho committed\n" });
  repo.write({ a: "2\n", ".husky/pre-commit": "#!/bin/sh\necho staged\n" }).git("add", "a", ".husky/pre-commit");
  repo.write({ b: "2\n", c: "1\n", ".husky/pre-commit": "#!/bin/sh\necho on disk\n", ".husky/pre-push": "echo new\n" });
  const before = repo.git("status", "--porcelain");
  repo.team("init");
  assert.equal(repo.git("status", "--porcelain"), before);
  const versions = {
    committed: repo.git("show", "HEAD:.husky/pre-commit"),
    staged: repo.git("show", ":.husky/pre-commit"),
    "on disk": repo.read(".husky/pre-commit").trimEnd(),
  };
  for (const [name, text] of Object.entries(versions)) {
    assert.match(text, HUSKY_LINE);
    assert.equal(text.replace(HUSKY_LINE, ""), `#!/bin/sh\necho ${name}`);
  }
  assert.match(repo.read(".husky/pre-push"), HUSKY_LINE);
  assert.equal(repo.git("stash", "list"), "");
});

test("init --setup does not commit the user's own edit of the project file", (t) => {
  const repo = project(t);
  repo.write({ [PROJECT_FILE]: JSON.stringify({ ...JSON.parse(repo.read(PROJECT_FILE)), host: "mine" }) });
  assert.deepEqual(repo.team("init", "--setup", "make").files, [PROJECT_FILE]);
  const [committed, onDisk] = [repo.git("show", `HEAD:${PROJECT_FILE}`), repo.read(PROJECT_FILE)].map((text) =>
    JSON.parse(text),
  );
  assert.deepEqual([committed.host, committed.worktrees], [undefined, { setup: "make" }]);
  assert.deepEqual([onDisk.host, onDisk.worktrees], ["mine", { setup: "make" }]);
});

// Every file that init writes is put in place by a rename, and all else is done by git.
const KILLER = `
  let steps = Number(process.env.KILL_AFTER);
  for (const [module, name] of [[require("node:fs"), "renameSync"], [require("node:child_process"), "spawn"]]) {
    const real = module[name];
    module[name] = (...args) => (steps-- === 0 ? process.kill(process.pid, "SIGKILL") : real(...args));
  }`;

test("init completes when run again after being killed at any step", (t) => {
  // Husky is not installed yet, so both the plain hook and husky's script are changed.
  const model = repository(t, { ".husky/pre-commit": "npm test\n" });
  model.write({ "../killer.cjs": KILLER, ".git/hooks/pre-commit": "#!/bin/sh\n" });
  model.write({ staged: "1" }).git("add", "staged");
  const repo = model.at("../copy");
  const outcome = () =>
    repo.sh(
      `git ls-tree -r --name-only HEAD; git status --porcelain; grep -c . .git/hooks*/pre-commit .husky/p* 2>&1; :`,
    );
  const outcomes = new Set();
  let steps = 0;
  for (let killed = true; killed; steps++) {
    rmSync(repo.root, { recursive: true, force: true });
    model.sh("cp -a . ../copy");
    const env = { KILL_AFTER: String(steps), NODE_OPTIONS: `--require ${model.path("../killer.cjs")}` };
    killed = repo.at(".", env).exec("team", ["init"]).status === null;
    assert.equal(repo.team("init").hooks.installed, true, `after ${steps} steps`);
    outcomes.add(outcome());
  }
  assert.ok(steps > 10);
  assert.equal(outcomes.size, 1, [...outcomes].join("\n=====\n"));
});

test("init waits for a merge to end, and leaves it as it was", (t) => {
  const repo = repository(t);
  repo.sh("git switch -qc side && touch x && git add x && git commit -qm x && git switch -q main");
  repo.git("merge", "-q", "--no-ff", "--no-commit", "side");
  const error = repo.refused("MERGE_UNDER_WAY", "init");
  assert.equal(repo.git("diff", "--cached", "--name-only"), "x");
  repo.git("commit", "-q", "--no-edit");
  repo.paste(error);
  assert.equal(repo.git("status", "--porcelain"), "");
});

test("init works before the first commit, and leaves staged files staged", (t) => {
  const repo = sandbox(t).at("app").write({ x: "1" });
  repo.sh("git init -q && git add x");
  repo.team("init");
  assert.equal(repo.git("status", "--porcelain"), "A  x");
});

test("init adds no role whose name one of the user's agents has", (t) => {
  const repo = project(t, {
    files: { ".claude/agents/Reviewer.md": "---\nname: reviewer\ntools: Read\n---\nMine.\n" },
  });
  assert.equal(repo.has(".team-orchestrator/roles/reviewer.md"), false);
  repo.start([work("a"), { id: "TASK-r", role: "reviewer", goal: "Review", reviews: ["TASK-a"] }]);
});

test("init stores and prints how a new project is installed and checked, and leaves a later choice alone", (t) => {
  const manifest = JSON.stringify({ name: "app", scripts: { test: "node --test" } });
  const repo = repository(t, { "package.json": manifest, "package-lock.json": "{}" });
  const printed = repo.sh("team init");
  const { checks, worktrees, ...rest } = JSON.parse(repo.git("show", `HEAD:${PROJECT_FILE}`));
  assert.match(worktrees.install, /^npm ci\b/);
  assert.deepEqual(checks, ["npm test"]);
  assert.ok(printed.includes(`installed with: ${worktrees.install}\n`) && printed.includes("checked with: npm test\n"));
  repo.commit({ [PROJECT_FILE]: JSON.stringify(rest) });
  assert.deepEqual(repo.team("init").files, []);
});

test("a second init adds what an earlier release did not write, and suggests squash for a linear history", (t) => {
  const [attributes, ignore] = [".team-orchestrator/.gitattributes", ".team-orchestrator/.npmignore"];
  const repo = project(t);
  repo.commit({ [attributes]: "runs/** -text -filter -ident linguist-generated\n*.md mine", [ignore]: null });
  assert.deepEqual(repo.team("init").files, [attributes, ignore]);
  assert.match(repo.read(attributes), /^runs.*\n\*\.md mine\nlanded\/\*\* -text/);
  assert.equal(repo.team("init").suggestedLanding, undefined);
  repo.sh("for n in $(seq 8); do git commit -q --allow-empty -m $n; done");
  assert.equal(repo.team("init").suggestedLanding, "squash");
});
