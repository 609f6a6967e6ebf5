import { existsSync, rmSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import type { LocalAttempt } from "../clone/attempts.ts";
import { attemptIn } from "../clone/attempts.ts";
import type { Team } from "../clone/team.ts";
import { git } from "../git/process.ts";
import { readHead } from "../git/refs.ts";
import { readIntoIndex } from "../git/staging.ts";
import { entryAt } from "../git/trees.ts";
import type { Worktree } from "../git/worktree-index.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { hookFolders } from "../git-hooks/folders.ts";
import { areHooksDeclined, ensureHooks, projectHook } from "../git-hooks/install.ts";
import { NOTES, writeCommitNotes } from "../git-hooks/notes.ts";
import { placeShims, shipped } from "../git-hooks/shims.ts";
import { loadRun } from "../history/snapshot.ts";
import { shellWord } from "../messages/catalogue.ts";
import type { Project } from "../project/config.ts";
import { replaceFile } from "../system/files.ts";
import type { ProgramExit } from "../system/program.ts";
import { runProjectCommand } from "./checks.ts";

/** Sees to it that both team's hooks and the project's run in an attempt's worktree. */
export async function provideHooks(team: Team, writer: ObjectWriter, worktree: Worktree): Promise<void> {
  const attempt = attemptIn({ ...team.repo, gitDir: worktree.gitDir }) as LocalAttempt;
  const { run, tree } = await loadRun(team, attempt.run);
  writeCommitNotes(worktree.gitDir, run, attempt);
  if (existsSync(join(team.checkout, "node_modules")))
    replaceFile(join(worktree.gitDir, NOTES.programs, "npx"), shipped("npx"), 0o755);
  const withTeam = !areHooksDeclined(team);
  const found = hookFolders(team, writer.settings("core.hookspath"));
  const { method, project, active } = withTeam ? await ensureHooks(team, found) : found;
  const path = relative(team.checkout, project);
  if (method !== "husky" || active !== project || (await entryAt(writer.objects, tree, path))) return;
  // Husky's hook folder is ignored, so a new worktree lacks it and git would silently run no hook there.
  const folder = join(worktree.cwd, path);
  rmSync(folder, { recursive: true, force: true });
  replaceFile(join(folder, ".gitignore"), "*\n");
  placeShims(folder, { forwardTo: project, withTeam });
}

/** The project's pre-commit hook as the user's checkout has it, where no agent can have changed it. */
export function projectPreCommit(team: Team, writer: ObjectWriter): string | undefined {
  return projectHook(hookFolders(team, writer.settings("core.hookspath")), "pre-commit")?.program;
}

export interface HookRun {
  hook: string;
  /** The attempt's whole change is `tree` against `base`, whatever the agent has committed. */
  base: string;
  tree: string;
  log: string;
}

/** Runs a pre-commit hook with an attempt's net change staged. Team's own part of it stays out. */
export async function runPreCommit(
  team: Team,
  project: Project,
  worktree: Worktree,
  { hook, base, tree, log }: HookRun,
): Promise<ProgramExit> {
  const head = await readHead(team.repo, worktree.gitDir);
  const moveHead = (commit: string): Promise<string> => git(worktree, ["update-ref", "--no-deref", "HEAD", commit]);
  const PATH = [
    join(worktree.gitDir, NOTES.programs),
    worktree.env.PATH,
    join(team.checkout, "node_modules", ".bin"),
  ].join(delimiter);
  await readIntoIndex(worktree, tree);
  if (head.commit !== base) await moveHead(base);
  try {
    return await runProjectCommand(
      team,
      project,
      { cwd: worktree.cwd, env: { ...worktree.env, PATH, TEAM_HOOKS_DONE: worktree.cwd } },
      shellWord(hook),
      log,
    );
  } finally {
    if (head.commit !== base)
      await (head.ref ? git(worktree, ["symbolic-ref", "HEAD", head.ref]) : moveHead(head.commit ?? base));
  }
}
