// Decides whether an attempt's work may be handed off: collect it, merge it, judge it, check it.

import { secretProblems } from "../../clone/secrets.ts";
import type { CheckOutcome, Result } from "../../generated/types.ts";
import { type Difference, editTree, fileAt, sameEntry } from "../../git/trees.ts";
import { isSparse, type Worktree } from "../../git/worktree-index.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { type Delivery, judgeHandoff } from "../../history/judge-handoff.ts";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { checkProblems } from "../../protocol/attempts.ts";
import { lockFilesFor } from "../../protocol/lock-files.ts";
import { mergedPaths } from "../../protocol/scope.ts";
import { editsFrom, type Work } from "../../worktrees/work.ts";
import { type Checked, checkAsFinal, checkInPlace, checkInScratch, UNCHECKED } from "./check-work.ts";
import { type Collected, type CollectOptions, collect } from "./collect.ts";
import type { Findings, HandoffContext } from "./context.ts";
import { ignoredSourceProblems } from "./ignored-source.ts";
import { type Submission, usableResult } from "./submission.ts";

export interface Inspected {
  /** As the attempt left it. */
  own: Work;
  /** To be handed off: shared files are merged with the tip's. */
  differences: Difference[];
  checks: CheckOutcome[];
}

export interface InspectOptions extends CollectOptions {
  /** Its checks are the run's final ones too, so they are tried where they count for both. */
  hasLastChecks?: boolean;
}

export interface Examined extends Inspected, Findings {
  rewritten: Difference[];
  /** The worktree, if the checks ran in it. */
  checkedIn?: Worktree;
}

/** The work to hand off. Throws a refusal that lists every problem. */
export async function inspect(
  context: HandoffContext,
  submission: Submission,
  options: InspectOptions = {},
): Promise<Inspected> {
  const { own, differences, checks, problems, output } = await examineUntilStable(context, submission, options);
  if (problems.length === 0) return { own, differences, checks };
  throw new TeamError("HANDOFF_REFUSED", context.attempt, { problems, detail: output });
}

/** Checks that rewrite files have passed on other bytes than were read, so the new bytes get one turn of their own. */
async function examineUntilStable(
  given: HandoffContext,
  submission: Submission,
  options: InspectOptions,
): Promise<Examined> {
  const collected = await collect(given, options);
  const context = await withGrownScope(given, collected.work, usableResult(submission));
  const first = await examine(context, collected, submission, options);
  if (first.problems.length > 0 || first.rewritten.length === 0) return first;

  const again = first.checkedIn
    ? await collect(context, {})
    : { work: await withRewrites(context.writer, first.own, first.rewritten), problems: [] };
  const second = await examine(context, again, submission);
  if (second.problems.length === 0 && second.rewritten.length > 0)
    return { ...second, problems: [problem("CHECK_REWRITES", { paths: second.rewritten.map(({ path }) => path) })] };
  return first.checkedIn ? second : { ...second, own: first.own };
}

/** Where a model guessed the scope, the paths that the work turns out to need are granted if they are free. */
async function withGrownScope(context: HandoffContext, work: Work, result?: Result): Promise<HandoffContext> {
  const { team, snapshot, attempt } = context;
  if (!result || !snapshot.run.plan.drafted) return context;
  const { growScopeAtHandoff } = await import("../decide/scope-requests.ts");
  const changed = work.differences.map(({ path }) => path);
  // A lock file needs no grant of its own: it follows its manifest.
  const locks = lockFilesFor(snapshot.run.header, changed).map(({ path }) => path);
  const paths = changed.filter((path) => !locks.includes(path));
  return { ...context, snapshot: await growScopeAtHandoff(team, snapshot, attempt, paths, result.summary) };
}

/** One pass over collected work. Without a submission, the files alone are judged and checked. */
export async function examine(
  context: HandoffContext,
  collected: Collected,
  submission?: Submission,
  { hasLastChecks }: InspectOptions = {},
): Promise<Examined> {
  const { team, writer, snapshot, task, attempt } = context;
  const { work: own, worktree, ignored = [] } = collected;
  const result = submission && usableResult(submission);

  const isWhole = worktree !== undefined && !isSparse(worktree);
  const mayMerge = mergedPaths(snapshot.run.header).length > 0 && own.differences.length > 0;
  const work = mayMerge ? await (await import("./merge-shared.ts")).mergeSharedFiles(context, own, isWhole) : own;
  const delivery = await layOnTip(writer, snapshot.tree, work.differences);
  const problems = [
    ...(submission?.problems ?? []),
    ...collected.problems,
    ...(work.failure ? [problem("CANNOT_STAGE")] : []),
    ...(await judgeHandoff(writer.objects, snapshot, task, delivery, result)).problems,
    ...(await secretProblems(team.repo, writer, attempt, delivery.differences, result)),
    // A mere trial must not use up the one refusal that these get.
    ...(submission ? await ignoredSourceProblems(context, own, ignored) : []),
  ];

  const commands = needsChecks(result, problems) ? task.checks : [];
  const checkedIn = work === own && isWhole ? worktree : undefined;
  const check = async (): Promise<Checked> =>
    (hasLastChecks && problems.length === 0 && (await checkAsFinal(context, delivery.tree))) ||
    (checkedIn ? checkInPlace(context, work, checkedIn) : checkInScratch(context, work));
  const { outcomes, failures, rewritten } = commands.length === 0 ? UNCHECKED : await check();
  return {
    own,
    differences: work.differences,
    checks: outcomes,
    problems: withoutSymptom([...problems, ...checkProblems(commands, outcomes)]),
    output: lines(collected.output, work.failure, failures),
    rewritten,
    checkedIn,
  };
}

/** Beside any other problem, such as files that git cannot add, "nothing was changed" would only mislead. */
function withoutSymptom(problems: Problem[]): Problem[] {
  return problems.length > 1 ? problems.filter(({ code }) => code !== "NOTHING_DONE") : problems;
}

/** Failing checks may be the very reason for a rework. On outdated or uninstalled work they would tell nothing. */
function needsChecks(result: Result | undefined, problems: Problem[]): boolean {
  return (
    result?.verdict !== "rework" && !problems.some(({ code }) => code === "PIN_CHANGED" || code === "INSTALL_FAILED")
  );
}

/** Work with the changes that checks made to a copy of it. */
async function withRewrites(writer: ObjectWriter, work: Work, rewritten: Difference[]): Promise<Work> {
  const differences = new Map(work.differences.map((difference) => [difference.path, difference]));
  for (const each of rewritten)
    differences.set(each.path, { ...(differences.get(each.path) ?? each), after: each.after });
  return { tree: await editTree(writer, work.tree, editsFrom(rewritten)), differences: [...differences.values()] };
}

/** Applies an attempt's differences to the run's tree as it is now, which other handoffs may have changed. */
export async function layOnTip(
  writer: ObjectWriter,
  tip: string,
  own: readonly Difference[],
): Promise<Required<Delivery>> {
  const differences: Difference[] = [];
  const overtaken: string[] = [];
  for (const difference of own) {
    const before = await fileAt(writer.objects, tip, difference.path);
    if (sameEntry(before, difference.after)) continue;
    if (!sameEntry(before, difference.before)) overtaken.push(difference.path);
    differences.push({ ...difference, before });
  }
  const tree = differences.length > 0 ? await editTree(writer, tip, editsFrom(differences)) : tip;
  return { tree, differences, overtaken };
}
