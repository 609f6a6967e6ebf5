// The checks pass on the very files that a landing gives the branch.

import { keepOutput, sourceOf } from "../../clone/command-output.ts";
import { serves } from "../../clone/serving.ts";
import type { Team } from "../../clone/team.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { landedIn, readLanded } from "../../history/landed-record.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { baseOf, type Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { projectChecks } from "../../project/environment/detect.ts";
import { plannedChecks } from "../../protocol/landed-record.ts";
import { oneLine } from "../../protocol/text.ts";
import { filesKey, passedBefore } from "../../worktrees/check-memory.ts";
import { resume } from "../decide/control.ts";
import { failedChecksQuestion, listsCheck } from "../settle/settle.ts";
import { syncForLanding } from "./base.ts";
import { scratchCommit } from "./landing-tree.ts";

export interface CheckOptions {
  /** Checks of the project, or of runs that landed meanwhile, to leave out. The run's own always count. */
  skipCheck?: string[];
  /** Gets a line for the person before a step that may take long. */
  onNotice?: (text: string) => void;
}

export interface LandingChecks {
  /** What this landing ran and saw pass. What had passed on the same files before is not run again. */
  passed: string[];
  /** Checks from outside the run that fail without it too. */
  failingBefore: string[];
}

interface Proposed {
  /** The commit to land on, and the tree that the branch would get. */
  onto: string;
  tree: string;
  /** What the run must take in to see a failure for itself. Default: `onto`. */
  sync?: string;
}

/** Throws if the merged tree fails a check. The failure is then work for the run. */
export async function requireGreen(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  { onto, tree, sync = onto, skipCheck = [], onNotice }: CheckOptions & Proposed,
): Promise<LandingChecks> {
  const { run, sequence } = snapshot.state;
  const own = plannedChecks(snapshot.run, snapshot.state);
  const others = (await checksOfOthers(team, snapshot, onto)).map((list) =>
    list.filter((command) => !skipCheck.includes(command)),
  );
  const isAsCompleted = (await filesKey(team, tree)) === (await filesKey(team, snapshot.tree));
  // A list runs whole or not at all, since a test may need what a build before it left.
  const dueOf = async (lists: string[][]): Promise<string[]> => {
    const due = new Set<string>();
    for (const list of lists) {
      const passedAtCompletion = isAsCompleted && list.every((command) => own.includes(command));
      if (!passedAtCompletion && !(await passedBefore(team, run, tree, list))) for (const each of list) due.add(each);
    }
    return [...due];
  };
  const due = await dueOf([own, ...others]);
  if (due.length === 0) return { passed: [], failingBefore: [] };
  if (!serves(team, snapshot)) throw new TeamError("LAND_UNCHECKED", { run }, { detail: due.join("\n") });

  onNotice?.(say("land.checking", { run, commands: due.map((command) => oneLine(command, 60)) }));
  const { checkCommit } = await import("../../worktrees/checks.ts");
  const check = async (commit: string, commands: string[]) => {
    const { outcomes, failures } = await checkCommit(team, run, commit, commands, {
      task: "landing",
      attempt: sequence,
    });
    return { failures, failed: outcomes.filter(({ exit }) => exit !== 0) };
  };
  const { failed, failures } = await check(await scratchCommit(writer, tree, onto), due);
  const passed = due.filter((each) => !failed.some(({ command }) => command === each));
  const doubtful = failed.map(({ command }) => command).filter((command) => !own.includes(command));
  const failedBefore = doubtful.length > 0 ? (await check(onto, await dueOf(others))).failed : [];
  const failingBefore = doubtful.filter((each) => failedBefore.some(({ command }) => command === each));
  const broken = failed.filter(({ command }) => !failingBefore.includes(command));
  if (broken.length === 0) return { passed, failingBefore };

  const question = failedChecksQuestion(broken);
  keepOutput(team.repo, run, sourceOf((await syncForLanding(team, snapshot, sync)).state, question), failures);
  const paused = await recordEvent(team, run, () => ({ event: { type: "pause", question } }));
  await sendBackFailure(team, paused.snapshot);
  throw new TeamError("LAND_CHECKS_FAILED", { run }, { detail: failures });
}

/** The project's checks, and those of the runs that have landed since this one began, which it knew nothing of. */
async function checksOfOthers(team: Team, { run, state }: Snapshot, onto: string): Promise<string[][]> {
  const { objects, env } = team.repo;
  const lists = [[...(await projectChecks(await projectOfRun(team, state.run), env))]];
  const earlier = await landedIn(objects, run.header.base.commit);
  for (const other of (await landedIn(objects, onto)).keys())
    if (!earlier.has(other)) lists.push((await readLanded(objects, other, onto))?.checks ?? []);
  return lists;
}

/**
 * Answers a pause over failed checks: the last task that has one of those checks, or else the last that changed a
 * file, goes back with their output. False if no task could mend them.
 */
export async function sendBackFailure(team: Team, { run, state }: Snapshot): Promise<boolean> {
  const authors = run.order.filter(({ id, kind }) => {
    const { done, delivered } = state.tasks.get(id) ?? {};
    return kind === "work" && done && delivered && !run.added.some((added) => added.id === id);
  });
  const hasFailed = (command: string): boolean => listsCheck(state.question, command);
  const target = authors.findLast(({ checks }) => checks.some(hasFailed)) ?? authors.at(-1);
  const [from, to] = [run.header.base.commit, baseOf({ run, state })].map((commit) => commit.slice(0, 12));
  const answer = from === to ? say("land.mendAlone") : say("land.mendTogether", { range: `${from}..${to}` });
  if (target) await resume(team, { run: state.run, to: target.id, answer });
  return target !== undefined;
}
