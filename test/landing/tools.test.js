// A project's own formatter, linter, packer, commit linter and changelog generator, on what team writes.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { freshClone, PASS, RESOLVING, recordPath } from "../support/landing.js";
import { gate, PACKAGE, repository, review, work } from "../support/sandbox.js";

const MODULES = join(import.meta.dirname, "node_modules");
const PROGRAMS = {
  prettier: MODULES,
  commitlint: MODULES,
  "conventional-changelog": MODULES,
  biome: join(PACKAGE, "node_modules"),
};

const MANIFEST = '{\n  "name": "demo",\n  "version": "1.0.0"\n}\n';

function projectWith(t, files) {
  const repo = repository(t, { "README.md": "# Demo\n", "src/index.js": "export const one = 1;\n", ...files });
  for (const [name, folder] of Object.entries(PROGRAMS))
    symlinkSync(join(folder, ".bin", name), repo.path("../bin", name));
  return repo;
}

const PACKED = `npm pack --dry-run --json --offline | grep '"path"'`;

for (const [name, check, files] of [
  ["prettier", "prettier --check .", { ".prettierrc": '{ "printWidth": 40 }\n' }],
  ["prettier with tabs", "prettier --check .", { ".prettierrc": '{ "useTabs": true }\n' }],
  ["Biome", "biome check .", { "biome.json": "{}\n" }],
]) {
  test(`${name} passes in every worktree and on main, and leaves our files alone`, (t) => {
    const repo = projectWith(t, files);
    const rewrite = check.replace(/--check|(?<=biome check)/, " --write");
    repo.sh(check);
    repo.team("init");
    repo.sh(check);
    const note = 'mkdir -p "$TEAM_ARTIFACTS"; echo "# Note" > "$TEAM_ARTIFACTS/note.md"';
    const code = `echo "export const two = 2;" > src/two.js; ${check} && ${rewrite}`;
    for (const goal of ["Add two", "Write another, longer note"]) {
      const tasks = [
        work("note", { role: "planner", write: undefined, outputs: ["$TEAM_ARTIFACTS/note.md"], run: note }),
        work("code", {
          write: ["src"],
          needs: ["TASK-note"],
          checks: [check],
          run: `${code} && team finish --summary Two`,
        }),
        review("look", ["code"], { run: `${check} && ${PASS}` }),
      ];
      repo.team("run", repo.plan(tasks, { goal }), "--land");
    }
    repo.sh(`${check} && ${rewrite}`);
    assert.equal(repo.git("status", "--porcelain"), "");

    repo.write({ "src/untidy.js": "export   const three=3" });
    assert.equal(repo.exec("sh", ["-c", check]).status, 1, "the tool still looks at the project's own files");
  });
}

test("npm packs and node tests the same files as before, and a record that prettier rewrote verifies", (t) => {
  const repo = projectWith(t, { "package.json": MANIFEST, "src/one.test.js": "" });
  const outcomes = `${PACKED}; node --test --test-reporter=tap | grep "^# tests"`;
  const before = repo.sh(outcomes);
  repo.team("init");
  const task = work("code", { write: ["src"], run: `(${outcomes}) > "$HOME/seen"; echo "// Two" >> src/index.js` });
  const [{ run }] = repo.team("run", repo.plan([task]), "--land").runs;
  assert.deepEqual([repo.sh('cat "$HOME/seen"'), repo.sh(outcomes)], [before, before]);

  repo.sh(`prettier --no-config --write ${recordPath(run)} && git commit -qam "style: format"`);
  assert.equal(freshClone(repo).team("verify").runs[0].mode, "history");
});

const LONG = "Adds the export route with streaming and filters by month and customer, and tests for each case as well.";
const ISSUE = `${LONG} See https://example.com/${"a".repeat(120)}`;

/** Three runs: a feature that is reworked and resolves a conflict, a fix with no subject given, and documents. */
function history(t, style) {
  const repo = projectWith(t, { "src/list": "first\n" });
  repo.git("tag", "v1.0.0");
  repo.team("init");
  repo.write({
    ".team-orchestrator/project.json": JSON.stringify({
      ...JSON.parse(repo.read(".team-orchestrator/project.json")),
      ...RESOLVING,
      landing: { style, signOff: true },
    }),
  });
  repo.git("commit", "-qam", "chore: configure");

  repo.start([work("export", { write: ["src"] }), review("look", ["export"], { run: PASS }), gate("ship", ["look"])], {
    goal: `API export. ${LONG}`,
  });
  repo.claim("TASK-export");
  repo.team("release", "TASK-export", "--reason", LONG);
  repo.deliver(
    "TASK-export",
    { "src/list": "first\nexport\n" },
    "--subject",
    "feat(api): Add an export route.",
    "--summary",
    LONG,
  );
  repo.deliver("TASK-look", {}, "--verdict", "rework", "--issue", ISSUE, "--summary", "BREAKING CHANGE: it is wrong");
  repo.deliver("TASK-export", { "src/export": "1\n" }, "--subject", "fix(api): close the stream");
  repo.team("pause", "--reason", LONG);
  repo.team("resume");
  repo.commit({ "src/list": "first\nother\n" }, "chore: add another");
  repo.exits(3, "run");
  repo.team("approve", "TASK-ship", "--quote", ISSUE, "--ref", "chat");
  repo.team("land");

  const landed = (goal, task) => repo.team("run", repo.plan([task], { goal }), "--land");
  landed(
    "Fix the crash on an empty list",
    work("empty", { goal: "Accept an empty list", write: ["src"], run: "echo // >> src/index.js" }),
  );
  landed(
    "Explain exports",
    work("guide", { write: ["docs"], run: `mkdir docs; echo Hi > docs/a.md; team finish --summary "${LONG}"` }),
  );
  return repo;
}

for (const style of ["merge", "squash"]) {
  test(`with ${style} landings, commitlint accepts every commit and a changelog lists each change once`, (t) => {
    const repo = history(t, style);
    symlinkSync(MODULES, repo.path("node_modules"));
    // Commitlint passes over merges and the like unless it is told not to.
    repo.write({
      "../lint.json": JSON.stringify({ extends: ["@commitlint/config-conventional"], defaultIgnores: false }),
    });
    symlinkSync(MODULES, repo.path("../node_modules"));
    const lint = (...options) => `commitlint --config ../lint.json --strict --verbose ${options.join(" ")}`;
    const linted = repo.sh(lint("--from v1.0.0 --git-log-args=--branches"));
    const count = Number(repo.git("rev-list", "--count", "--branches", "^v1.0.0"));
    assert.equal(linted.match(/found 0 problems, 0 warnings/g).length, count);
    assert.equal(repo.exec("sh", ["-c", `echo "Added things." | ${lint()}`]).status, 3);

    repo.write({ "package.json": MANIFEST.replace("1.0.0", "1.1.0") });
    const changelog = repo.sh("conventional-changelog --preset conventionalcommits --stdout");
    const entries = changelog.match(/^(###|\*) .*/gm).map((line) => line.replace(/ \(?[0-9a-f]{7}.*/, ""));
    assert.deepEqual(entries, [
      "### Features",
      "* **api:** add an export route",
      "### Bug Fixes",
      "* **empty:** accept an empty list",
    ]);
  });
}
