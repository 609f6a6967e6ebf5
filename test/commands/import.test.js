import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { linkSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { project, work } from "../support/sandbox.js";

test("an import is a committed copy that a plan can pin, and it takes no other change along", (t) => {
  const repo = project(t).write({ "../out side.md": "Brief\n", "staged.txt": "x", "README.md": "edited" });
  repo.git("add", "staged.txt");
  const before = repo.git("status", "--porcelain");
  const { path, sha256 } = repo.team("import", "../out side.md");
  assert.deepEqual([path, sha256], ["docs/imports/out side.md", createHash("sha256").update("Brief\n").digest("hex")]);
  assert.equal(repo.git("status", "--porcelain"), before);
  assert.ok(!repo.git("log", "-1").includes(repo.path("..")));
  assert.equal(repo.team("import", "../out side.md").created, false);

  repo.write({ "../out side.md": "Changed later\n" });
  assert.deepEqual(repo.refused("IMPORT_REFUSED", "import", "../out side.md").codes, ["IMPORT_EXISTS"]);
  repo.start([work("a", { inputs: [path] })]);
  const worktree = repo.claim("TASK-a");
  assert.equal(worktree.read(path), "Brief\n");
  assert.ok(repo.at("/").read(worktree.claim.sheet).includes(sha256));
  worktree.refused("PERSON_ONLY", "import", repo.path("../out side.md"));
});

test("outside, linked and nested inputs are refused with the reason, until they are imported", (t) => {
  const repo = project(t, { files: { "sub/.team-orchestrator/project.json": "{}", "sub/a.md": "a" } });
  repo.write({ "../outside/a.md": "a", "clone/a.md": "a" }).git("init", "-q", "clone");
  symlinkSync("../outside/a.md", repo.path("link.md"));
  symlinkSync("../outside", repo.path("folder"));
  linkSync(repo.path("../outside/a.md"), repo.path("hard.md"));
  const reasons = {
    "../outside/a.md": "OUTSIDE_PROJECT",
    "link.md": "INPUT_LINKED",
    "folder/a.md": "INPUT_LINKED",
    "hard.md": "INPUT_HARD_LINKED",
    "sub/a.md": "NESTED_PROJECT",
    "clone/a.md": "NESTED_PROJECT",
    "lin*.md": "INPUT_LINKED",
    "har?.md": "INPUT_HARD_LINKED",
    "su*/*.md": "NESTED_PROJECT",
  };
  for (const [input, code] of Object.entries(reasons)) {
    const plan = repo.plan([work("a", { inputs: [input] })]);
    assert.deepEqual(repo.refused("INVALID_PLAN", "start", plan, "--include-dirty").codes, [code], input);
  }
  assert.ok(repo.start([work("a", { inputs: ["link.md", "hard.md"].map((file) => repo.team("import", file).path) })]));
});

test("an import lands only on a free, ordinary path inside the project", (t) => {
  const repo = project(t).write({ "../a.md": "a", "../elsewhere/keep": "" });
  symlinkSync("../elsewhere", repo.path("link"));
  const reasons = {
    "../b.md": "OUTSIDE_PROJECT",
    "link/a.md": "INPUT_LINKED",
    ".git/hooks/pre-commit": "IMPORT_AS_CONFIGURATION",
    ".claude/agents/a.md": "IMPORT_AS_CONFIGURATION",
    "README.md": "IMPORT_EXISTS",
    "README.md/deep/a.md": "IMPORT_EXISTS",
  };
  for (const [path, code] of Object.entries(reasons))
    assert.deepEqual(repo.refused("IMPORT_REFUSED", "import", "../a.md", "--as", path).codes, [code], path);
  repo.refused("FILE_MISSING", "import", "../elsewhere");
  assert.equal(repo.team("import", "../a.md", "--as", "specs/").path, "specs/a.md");
});

test("an import that a hook or .gitignore refuses leaves nothing behind", (t) => {
  const repo = project(t, { files: { ".gitignore": "*.key\n" } }).write({ "../a.key": "k", "../a.md": "a" });
  repo.refused("GIT_FAILED", "import", "../a.key");
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho looks secret >&2; exit 1\n" });
  assert.match(repo.refused("GIT_FAILED", "import", "../a.md").detail, /looks secret/);
  assert.equal(repo.git("status", "--porcelain", "--ignored"), "");
});
