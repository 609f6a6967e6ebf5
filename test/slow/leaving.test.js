// team init --remove.
import assert from "node:assert/strict";
import { test } from "node:test";
import { background, begun, held, letGo, quick } from "../support/agents.js";
import { project, repository, started, work } from "../support/sandbox.js";

const OWN_HOOK = "#!/bin/sh\necho own hook >&2\n";

test("init --remove leaves a clone as it was, but for its history", (t) => {
  const repo = repository(t, { "README.md": "# Demo\n", "AGENTS.md": "Be kind.\n" });
  repo.write({ ".git/hooks/pre-commit": OWN_HOOK });
  const ownHooks = repo.sh("ls .git/hooks");
  repo.team("init");
  const bare = repo.git("rev-parse", "HEAD");
  for (const host of ["claude", "codex"]) repo.team("setup", host);
  repo.sh("git add -A && git commit -qm 'set up hosts'");
  repo.team("run", repo.plan([quick("a")]));
  repo.team("land");
  const head = repo.git("rev-parse", "HEAD");

  const { files, kept, keptRuns, keptFolders } = repo.team("init", "--remove");
  assert.deepEqual([kept, keptRuns, keptFolders, files.includes("AGENTS.md")], [[], [], [], true]);
  assert.equal(repo.git("rev-parse", "HEAD"), head);
  assert.equal(repo.git("diff", "--name-only", bare, "--", ":!.team-orchestrator/landed"), "a/out.txt");
  assert.deepEqual([repo.sh("ls .git/hooks"), repo.read(".git/hooks/pre-commit")], [ownHooks, OWN_HOOK]);
  assert.deepEqual([repo.has(".git/team"), repo.has("../app.team")], [false, false]);
  assert.equal(repo.git("for-each-ref", "--format=%(refname)"), "refs/heads/main");

  repo.sh(/: (git rm .*)$/.exec(repo.sh("team init --remove"))[1]);
  repo.git("commit", "-qam", "leave");
  assert.deepEqual([repo.team("init", "--remove").files, repo.has(".git/team")], [[], false]);
  repo.exits(2, "init", "--remove", "--no-hooks");
});

test("init --remove keeps and names undelivered work, which can still be finished", (t) => {
  const repo = started(t, [work("a"), work("b", { needs: ["TASK-a"] })], { files: { ".gitignore": "*.local\n" } });
  repo.deliver("TASK-a", { "a/x": "1\n", "a/notes.local": "only here\n" });
  const open = repo.claim("TASK-b").write({ "b/half": "half\n" });
  open.refused("PERSON_ONLY", "init", "--remove");
  const { kept, keptRuns, keptFolders } = repo.team("init", "--remove");
  assert.deepEqual(
    [kept.map(({ worktree }) => worktree), keptRuns.map(({ branch }) => branch)],
    [[open.root], [repo.branch]],
  );
  assert.equal(repo.sh(`find ${keptFolders.join(" ")} -type f -exec cat {} +`), "only here");
  assert.match(repo.sh("team init --remove"), /TASK-b #1 .*have not landed:\n {2}team\/run\//s);
  open.team("finish");
  assert.equal(repo.team("status").state, "complete");
});

test("init --remove removes nothing while agents are at work", async (t) => {
  const repo = project(t);
  const dispatcher = background(t, repo, "run", repo.plan([held("a")]));
  await begun(repo, "a");
  repo.paste(repo.refused("STILL_AT_WORK", "init", "--remove"));
  assert.equal(repo.team("hooks", "status").installed, true);
  letGo(repo);
  assert.equal((await dispatcher.report).state, "complete");
});

test("init --remove keeps and names a tried worktree that a person has edited", (t) => {
  const repo = started(t, [work("a")]);
  const tried = repo.at(repo.team("try").worktree).write({ "README.md": "# Edited by hand\n" });
  const left = repo.sh("team init --remove");
  assert.ok(left.slice(left.indexOf("Kept")).includes(tried.root), left);
  assert.equal(tried.read("README.md"), "# Edited by hand\n");
});
