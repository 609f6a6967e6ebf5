import { posix } from "node:path";
import { amendAttempt, currentAttempt } from "../../clone/attempts.ts";
import type { IgnoredWork } from "../../clone/ignored-files.ts";
import { findInTree } from "../../git/search.ts";
import { editTree } from "../../git/trees.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { editsFrom, type Work } from "../../worktrees/work.ts";
import type { HandoffContext } from "./context.ts";

/** The name by which code would import a file or folder. */
const importName = ({ root }: IgnoredWork): string => posix.parse(root).name;

/**
 * Where delivered files mention an ignored one, they probably need it, and would land broken. That is only a
 * guess, so the agent is stopped for it once, and may finish again as it is.
 */
export async function ignoredSourceProblems(
  { team: { repo }, writer, attempt }: HandoffContext,
  work: Work,
  ignored: IgnoredWork[],
): Promise<Problem[]> {
  const { toldIgnored = [] } = currentAttempt(repo, attempt);
  const untold = ignored.filter(({ root }) => !toldIgnored.includes(root));
  if (untold.length === 0) return [];
  const delivered = work.differences.filter(({ path, after }) => after && posix.basename(path) !== ".gitignore");
  const tree = await editTree(writer, undefined, editsFrom(delivered));
  const mentioned = new Set(
    (await findInTree(repo, tree, untold.map(importName), { asWords: true })).map(({ text }) => text),
  );
  const roots = untold.filter((each) => mentioned.has(importName(each))).map(({ root }) => root);
  if (roots.length > 0) amendAttempt(repo, attempt, { toldIgnored: [...toldIgnored, ...roots] });
  return roots.map((path) => problem("IGNORED_SOURCE", { path, word: shellWord(path) }));
}
