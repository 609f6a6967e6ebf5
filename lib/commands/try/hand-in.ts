// The edits that a person has made in `team try` join the run as their own.

import { secretProblems } from "../../clone/secrets.ts";
import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { saveTryout } from "../../clone/tryout.ts";
import { treeOf } from "../../git/commits.ts";
import { type Merged, mergeTrees } from "../../git/merge.ts";
import { git } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { diffTrees } from "../../git/trees.ts";
import { indexOptions, NO_HOOKS } from "../../git/worktree-index.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { requireNoSecretIn } from "../../journal/secret-words.ts";
import { selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { firstNames } from "../../messages/lists.ts";
import { randomId } from "../../system/random.ts";
import { editsFrom } from "../../worktrees/work.ts";
import { recordPersonChange } from "../land/person-change.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";
import { editsIn, findTryPlace, moveTo, type TryPlace, withTryLock } from "./place.ts";

export interface HandInOptions extends RunOption {
  /** What the edits are for. Default: the subjects of the commits made there, or else the names of the files. */
  summary?: string;
}

export interface HandedIn extends Status {
  files: string[];
  /** Files in which the run had changed the same lines since. A task is added to resolve them. */
  conflicts: string[];
}

export async function handIn(team: Team, options: HandInOptions = {}): Promise<HandedIn> {
  requirePerson(team, "finish");
  const run = await selectRun(team, options);
  const handed = await withTryLock(team, run, () => record(team, run, options));
  return { ...(await statusOf(team, await settle(team, run))), ...handed };
}

async function record(
  team: Team,
  run: string,
  { summary }: HandInOptions,
): Promise<Pick<HandedIn, "files" | "conflicts">> {
  const { repo } = team;
  const writer = await ObjectWriter.open(repo);
  const place = findTryPlace(team, run);
  const work = place && (await editsIn(writer, place));
  if (work?.failure) throw new TeamError("EDITS_UNREADABLE", { run }, { detail: work.failure });
  if (!place || !work?.differences.length) throw new TeamError("NOTHING_EDITED", { run });
  const { worktree, tryout } = place;
  const files = work.differences.map(({ path }) => path);
  const quote = summary?.trim() || (await subjectsIn(place)) || firstNames(files, 10).join(", ");
  const problems = await secretProblems(repo, writer, tryout, work.differences);
  if (problems.length > 0) throw new TeamError("SECRET_IN_EDITS", { run }, { problems });
  await requireNoSecretIn(team, tryout.commit, [quote]);
  const head = (await readHead(repo, worktree.gitDir)).commit;
  const scratch = (tree: string, ...parents: string[]): Promise<string> =>
    writer.commit({ tree, parents, message: `${quote}\n`, sign: false });
  // On top of the person's own commits, so that the worktree's reflog keeps those.
  const edited = await scratch(work.tree, head ?? tryout.commit);
  let merged: Merged = { tree: work.tree, conflicts: [] };
  const { snapshot } = await recordPersonChange(team, run, async (now) => {
    if (now.tip !== tryout.commit) {
      // The worktree's HEAD may be anywhere, so the merge is given a history of its own.
      const base = await scratch(await treeOf(repo.objects, tryout.commit));
      merged = await mergeTrees(repo, { ours: await scratch(now.tree, base), theirs: await scratch(work.tree, base) });
    }
    const edits = editsFrom(await diffTrees(repo.objects, now.tree, merged.tree));
    const conflicts = merged.conflicts.length > 0 ? merged.conflicts : undefined;
    return { edits, quote, ref: "team try", authors: [writer.author], conflicts, handoff: randomId("HANDOFF") };
  });
  // No file is touched, so whatever is typed meanwhile counts as a new edit.
  await git(worktree, [...NO_HOOKS, "update-ref", "--no-deref", "-m", "team finish", "HEAD", edited]);
  await git(worktree, [...NO_HOOKS, ...indexOptions(worktree), "reset", "-q"]);
  await moveTo(team, { worktree, tryout: saveTryout(worktree, { ...tryout, commit: edited }) }, snapshot.tip);
  return { files, conflicts: merged.conflicts };
}

function subjectsIn({ worktree, tryout }: TryPlace): Promise<string> {
  const log = ["log", "--no-show-signature", "--first-parent", "--reverse", "--format=%s"];
  return git(worktree, [...log, `${tryout.commit}..HEAD`, "--"]);
}
