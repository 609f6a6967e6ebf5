import { existsSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { BegunAttempt, LocalAttempt } from "../clone/attempts.ts";
import { attemptIn } from "../clone/attempts.ts";
import { logPath } from "../clone/command-output.ts";
import type { Team } from "../clone/team.ts";
import { asIfOnBranch } from "../git/branch-view.ts";
import { git } from "../git/process.ts";
import { readCheckoutHead, readHead } from "../git/refs.ts";
import { readIntoIndex } from "../git/staging.ts";
import type { Difference } from "../git/trees.ts";
import { entryAt } from "../git/trees.ts";
import type { Worktree } from "../git/worktree-index.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { hookFolders } from "../git-hooks/folders.ts";
import { areHooksDeclined, ensureHooks, makeHooksTakeTurns, passOnHooksPath } from "../git-hooks/install.ts";
import { NOTES, writeCommitNotes } from "../git-hooks/notes.ts";
import type { PreCommit } from "../git-hooks/pre-commit.ts";
import { findPreCommit } from "../git-hooks/pre-commit.ts";
import { placeShims, shipped } from "../git-hooks/shims.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import { loadRun } from "../history/snapshot.ts";
import { say, shellWord } from "../messages/catalogue.ts";
import { leavesProject } from "../protocol/globs.ts";
import { branchName } from "../protocol/paths.ts";
import { packagePath, readIfPresent, replaceFile } from "../system/files.ts";
import type { ProgramExit } from "../system/program.ts";
import { runProjectCommand } from "./commands.ts";

/** Sees to it that both team's hooks and the project's run in an attempt's worktree. */
export async function provideHooks(team: Team, writer: ObjectWriter, worktree: Worktree): Promise<void> {
  const attempt = attemptIn({ ...team.repo, gitDir: worktree.gitDir }) as LocalAttempt;
  const { run, tree } = await loadRun(team, attempt.run);
  writeCommitNotes(worktree.gitDir, run, attempt);
  if (existsSync(join(team.checkout, "node_modules")))
    replaceFile(join(worktree.gitDir, NOTES.programs, "npx"), shipped("npx"), 0o755);
  replaceFile(join(worktree.gitDir, NOTES.programs, "team-project-hook"), shipped("project-hook"), 0o755);
  makeHooksTakeTurns(team);
  const withTeam = !areHooksDeclined(team);
  const found = hookFolders(team, writer.settings("core.hookspath"));
  const { method, project, active } = withTeam ? await ensureHooks(team, found) : found;
  await passOnHooksPath(team, worktree);
  const path = relative(team.checkout, project);
  if (method !== "husky" || active !== project || (await entryAt(writer.objects, tree, path))) return;
  // Husky's hook folder is ignored, so a new worktree lacks it and git would silently run no hook there.
  const folder = join(worktree.cwd, path);
  rmSync(folder, { recursive: true, force: true });
  replaceFile(join(folder, ".gitignore"), "*\n");
  placeShims(folder, { forwardTo: project, withTeam });
}

/** Signs, in what a hook printed or in its script, that it may have a rule for the names of branches. */
const ABOUT_BRANCHES = /branch|symbolic-ref|abbrev-ref|team\/work|分支/i;

/** The pre-commit hooks that the project has for an attempt's work. */
export async function preCommitFor(
  team: Team,
  writer: ObjectWriter,
  attempt: BegunAttempt,
  folder: string,
  changed: readonly string[] = [],
): Promise<PreCommit> {
  const baseBranch = (await loadRun(team, attempt.run)).run.header.base.branch;
  return findPreCommit(team, writer, { folder, changed, baseBranch });
}

/**
 * Runs the project's pre-commit hooks with an attempt's whole change staged, whatever the agent has committed.
 * Team's own part of the hook stays out. Undefined if the project has none.
 */
export async function runProjectPreCommit(
  team: Team,
  writer: ObjectWriter,
  attempt: BegunAttempt,
  worktree: Worktree,
  { tree, differences }: { tree: string; differences: readonly Difference[] },
): Promise<Pick<ProgramExit, "code" | "tail"> | undefined> {
  const changed = differences.map(({ path }) => path);
  const { hooks, source } = await preCommitFor(team, writer, attempt, worktree.cwd, changed);
  if (hooks.length === 0) return undefined;
  const project = await projectOfRun(team, attempt.run);
  const run = (variables = {}): Promise<ProgramExit> =>
    runProjectCommand(
      team,
      project,
      worktree,
      commandLine(team, worktree, hooks, variables),
      logPath(team.repo, attempt.run, attempt),
    );
  await readIntoIndex(worktree, tree);
  const first = await withHeadAt(team, worktree, attempt.commit, run);
  if (first.code === 0 || !ABOUT_BRANCHES.test(first.tail + (source && readIfPresent(source)))) return first;

  // The work is bound for the user's branch, and nobody chose the name of the attempt's.
  const outputs = [first.tail];
  for (const ref of await usersBranches(team, attempt)) {
    await readIntoIndex(worktree, tree);
    const again = await asIfOnBranch(team.repo, worktree, { ref, commit: attempt.commit }, run);
    if (again.code === 0) return again;
    if (!outputs.includes(again.tail)) outputs.push(say("hooks.asOnBranch", { branch: branchName(ref) }), again.tail);
  }
  return { code: first.code, tail: outputs.join("\n") };
}

/** The branch that the run started from, and the one that the user is on now. */
async function usersBranches(team: Team, attempt: BegunAttempt): Promise<Set<string>> {
  const { branch } = (await loadRun(team, attempt.run)).run.header.base;
  const { ref } = await readCheckoutHead(team.repo, team.checkout);
  // A published run can name any text as its base, and this becomes a path.
  const base = branch && !leavesProject(branch) ? `refs/heads/${branch}` : [];
  return new Set([base, ref ?? []].flat());
}

function commandLine(team: Team, worktree: Worktree, hooks: string[], variables: Record<string, string>): string {
  const [first, last] = [join(worktree.gitDir, NOTES.programs), join(team.checkout, "node_modules", ".bin")];
  const settings = [
    `PATH=${shellWord(first)}:"$PATH":${shellWord(last)}`,
    ...Object.entries({ TEAM_HOOKS_DONE: worktree.cwd, ...variables }).map(
      ([name, value]) => `${name}=${shellWord(value)}`,
    ),
  ];
  const starter = shellWord(packagePath("hooks", "project-hook"));
  return hooks.map((hook) => `${settings.join(" ")} sh ${starter} ${shellWord(hook)}`).join(" && ");
}

async function withHeadAt<Value>(
  team: Team,
  worktree: Worktree,
  commit: string,
  use: () => Promise<Value>,
): Promise<Value> {
  const head = await readHead(team.repo, worktree.gitDir);
  if (head.commit === commit) return use();
  const detachAt = (to: string): Promise<string> => git(worktree, ["update-ref", "--no-deref", "HEAD", to]);
  await detachAt(commit);
  try {
    return await use();
  } finally {
    await (head.ref ? git(worktree, ["symbolic-ref", "HEAD", head.ref]) : detachAt(head.commit ?? commit));
  }
}
