import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { installHusky, resultOf, tryCommit } from "../support/hooks.js";
import { project, repository, work } from "../support/sandbox.js";

const plan = (role) => `goal: G\ntasks:\n  - id: TASK-a\n    goal: A\n    role: ${role}\n`;
const WORKFLOW = `rules:
  documents:
    design:
      files: ["docs/artifacts/**/design.md"]
      frontMatter:
        status: [draft, final]
`;
const design = (status) => `---\nstatus: ${status}\n---\n# Design\n`;

const OTHER_FILES = {
  "package.json": '{ "name": "app" }',
  "tsconfig.json": '// comments\n{ "compilerOptions": {}, }',
  ".vscode/tasks.json": '{ "version": "2.0.0", "tasks": [{ "label": "build" }] }',
  "chart/deploy.yaml": "{{- if .Values.on }}\nsummary: {{ .Values.x }}\n{{- end }}\n",
  "playbook.yml": "- hosts: all\n  tasks:\n    - name: Ping\n",
  "api.yaml": "summary: Lists pets\noperationId: list\n",
  "lib/a b.js": "export {};\n",
  "README.md": "---\nnot: [closed\n---\n",
  "logo.png": Buffer.from([0x89, 0xff, 0xfe, 0]),
  "utf16.json": Buffer.from("\ufeff{}", "utf16le"),
};

test("team validate works as a lint-staged task on every kind of file", (t) => {
  const repo = repository(t, { ".lintstagedrc.json": '{ "*": "team validate" }' });
  installHusky(repo, { "pre-commit": "lint-staged\n" });
  repo.team("init");
  symlinkSync("nowhere", repo.path("dangling.json"));
  repo.git("add", "dangling.json");
  const refusal = tryCommit(repo, { ...OTHER_FILES, "work/next.yml": plan("implementor") });
  assert.equal(refusal.status, 1);
  assert.match(refusal.output, /error: work\/next\.yml cannot be used.*work\/next\.yml:5: .*implementor/s);
  assert.equal(tryCommit(repo, { "work/next.yml": plan("implementer") }).status, 0);

  repo.start([work("a")]);
  const worktree = repo.claim("TASK-a");
  const handoff = tryCommit(worktree, { "a/x": "1", ...resultOf(worktree) });
  assert.equal(handoff.status, 0, handoff.output);
  repo.git("merge", "-q", "--squash", repo.branch);
  const squash = tryCommit(repo, {});
  assert.equal(squash.status, 0, squash.output);
});

test("validate says which files it checked and which it skipped", (t) => {
  const repo = project(t).write({ ...OTHER_FILES, "p.json": JSON.stringify({ goal: "G", tasks: [work("a")] }) });
  symlinkSync(repo.root, repo.path("../link"));
  const own = [".team-orchestrator/project.json", ".team-orchestrator/roles/planner.md", "p.json"];
  const others = [...Object.keys(OTHER_FILES), "lib"];
  const given = [...own, ...others].map((path) => repo.path("../link", path));
  assert.deepEqual(repo.team("validate", ...given), { files: own, skipped: others });
  repo.refused("FILE_MISSING", "validate", "nothing.yaml");
});

test("validate names every fault of every file, and its next step works from a subfolder", (t) => {
  const files = {
    "plan.yaml": "taks: []\n",
    "broken.yaml": "goal: [\ntasks: 1\n",
    "saved.yml": `\ufeff${plan("nobody").replaceAll("\n", "\r\n")}`,
    "answer.json": '{ "summary": "x", "verdict": "maybe" }',
    ".claude/agents/x.md": "---\nrole: boss\n---\n",
    ".team-orchestrator/authorization.json": '{ "grant": [] }',
  };
  const inside = project(t).write(files).at(".claude");
  const error = inside.refused("INVALID_FILE", "validate", ...Object.keys(files).map((path) => `../${path}`));
  const named = [...new Set(error.problems.map(({ file }) => file))];
  assert.deepEqual(
    named,
    Object.keys(files).map((path) => `../${path}`),
  );

  const bare = inside.refused("INVALID_FILE", "validate");
  assert.match(bare.detail, /authorization\.json:1: .*agents\/x\.md:2: /s);
  inside.write({ "agents/x.md": "Help.\n", "../.team-orchestrator/authorization.json": null });
  assert.match(
    inside.paste({ action: bare.action.replace(/ \S*authorization\.json/, "") }),
    /No problems in agents\/x\.md/,
  );
});

test("validate and pre-commit judge workflows and artifacts' front matter alike", (t) => {
  const repo = project(t);
  const cases = [
    [".team-orchestrator/workflow.yaml", `${WORKFLOW}  advisers: [nobody]\n`, WORKFLOW, /workflow\.yaml: .*nobody/],
    ["docs/artifacts/x/design.md", design("done"), design("final"), /design\.md.*status/],
  ];
  for (const [path, bad, good, reason] of cases) {
    assert.match(repo.write({ [path]: bad }).refused("INVALID_FILE", "validate", path).detail, reason);
    repo.git("add", path);
    assert.match(tryCommit(repo.write({ [path]: good }), {}).output, reason);
    assert.deepEqual(repo.team("validate", path).files, [path]);
    repo.commit({ [path]: good });
  }
  repo.start([work("a", { write: ["docs/**"] })]);
  // The run keeps the rules that it started with.
  repo.commit({ ".team-orchestrator/workflow.yaml": null });
  assert.match(tryCommit(repo.claim("TASK-a"), { "docs/artifacts/y/design.md": design("done") }).output, /status/);
});

test("a ledger of a newer format is named as such", (t) => {
  const file = ".team-orchestrator/authorization.json";
  project(t)
    .write({ [file]: '{ "format": 99, "grants": [], "more": 1 }' })
    .refused("NEWER_FORMAT", "validate", file);
});
