import { cpSync, existsSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { git } from "../git/process.ts";
import { readHead } from "../git/refs.ts";
import { readIntoIndex, type Worktree } from "../git/worktrees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { shellWord } from "../messages/catalogue.ts";
import type { Project } from "../project/config.ts";
import type { ProgramExit } from "../system/program.ts";
import { runProjectCommand } from "./checks.ts";
import type { Team } from "./team.ts";

/** Husky's hook folder is ignored, so a new worktree lacks it and git would silently run no hook there. */
export function provideHooks({ checkout }: Team, writer: ObjectWriter, worktree: Worktree): void {
  const folder = writer.setting("core.hookspath");
  if (!folder || isAbsolute(folder) || !existsSync(join(checkout, folder, ".gitignore"))) return;
  if (!existsSync(join(worktree.cwd, folder)))
    cpSync(join(checkout, folder), join(worktree.cwd, folder), { recursive: true });
}

/** The project's pre-commit hook as the user's checkout has it, where no agent can have changed it. */
export function projectPreCommit({ repo, checkout }: Team, writer: ObjectWriter): string | undefined {
  const folder =
    writer.setting("core.hookspath")?.replace(/^~(?=\/)/, repo.env.HOME ?? "~") ?? join(repo.commonDir, "hooks");
  const hook = resolve(checkout, folder, "pre-commit");
  return (statSync(hook, { throwIfNoEntry: false })?.mode ?? 0) & 0o111 ? hook : undefined;
}

export interface HookRun {
  hook: string;
  /** The attempt's whole change is `tree` against `base`, whatever the agent has committed. */
  base: string;
  tree: string;
  log: string;
}

/** Runs a pre-commit hook with an attempt's net change staged. */
export async function runPreCommit(
  team: Team,
  project: Project,
  worktree: Worktree,
  { hook, base, tree, log }: HookRun,
): Promise<ProgramExit> {
  const head = await readHead(team.repo, worktree.gitDir);
  const moveHead = (commit: string): Promise<string> => git(worktree, ["update-ref", "--no-deref", "HEAD", commit]);
  const PATH = [worktree.env.PATH, join(team.checkout, "node_modules", ".bin")].join(delimiter);
  await readIntoIndex(worktree, tree);
  if (head.commit !== base) await moveHead(base);
  try {
    return await runProjectCommand(
      team,
      project,
      { cwd: worktree.cwd, env: { ...worktree.env, PATH } },
      shellWord(hook),
      log,
    );
  } finally {
    if (head.commit !== base)
      await (head.ref ? git(worktree, ["symbolic-ref", "HEAD", head.ref]) : moveHead(head.commit ?? base));
  }
}
