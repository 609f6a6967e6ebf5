import { lockPath, requirePerson, type Team } from "../clone/team.ts";
import { rosterOf } from "../commands/configure/roster.ts";
import {
  changeKey,
  noteRound,
  type ReviewIssue,
  type ReviewNotes,
  readNotes,
  saveNotes,
} from "../commands/review-round/notes.ts";
import {
  closeRound,
  issuesToRecheck,
  openRound,
  REVIEW_REFS,
  withProject,
  workingChange,
} from "../commands/review-round/round.ts";
import { planRound } from "../commands/review-round/round-plan.ts";
import type { AttemptRecord } from "../generated/types.ts";
import { forkPoint } from "../git/branch.ts";
import { isAncestor } from "../git/commits.ts";
import { readHead } from "../git/refs.ts";
import { ObjectWriter } from "../git/writer.ts";
import { type Problem, TeamError } from "../messages/errors.ts";
import { requireOwnProject } from "../project/config.ts";
import { requireRole } from "../project/roles/names.ts";
import { branchName } from "../protocol/paths.ts";
import { sha256 } from "../protocol/pins.ts";
import { withLock } from "../system/lock.ts";
import type { AgentOptions } from "./dispatch/assignment.ts";
import { type Dispatched, type DispatchOptions, dispatch } from "./dispatch/dispatcher.ts";
import { recoverAttempts } from "./dispatch/recovery.ts";

export interface ReviewOptions extends AgentOptions, Pick<DispatchOptions, "jobs" | "onActivity"> {
  base?: string;
  /** These review every file, in place of the routed reviewers. */
  reviewers?: string[];
  /** The person's words, for every reviewer's sheet. */
  note?: string;
  /** The ids of issues that the person will not fix. */
  dismiss?: string[];
  /** Forgets what earlier rounds on this branch found and judged. */
  fresh?: boolean;
}

export interface Reviewed {
  base: string;
  /** Every changed file. Those in no review's pins were judged in an earlier round. */
  files: string[];
  /** Changed paths that cannot be pinned, and so were not reviewed. */
  skipped: string[];
  /** The ref that keeps this round's record, if there was one. */
  ref?: string;
  reviews: Pick<AttemptRecord, "task" | "role" | "outcome" | "summary" | "pins" | "issues">[];
  /** Reviewers that gave no verdict. The next round asks them again. */
  unfinished: { role: string; reason?: string }[];
  /** Every open issue, of this round and earlier ones. */
  issues: ReviewIssue[];
  fixed: ReviewIssue[];
  dismissed: ReviewIssue[];
  /** Agent files that could not be read. */
  problems: Problem[];
  interrupted: boolean;
}

/** Has the routed reviewers judge the checkout's change, and a verifier follow up what earlier rounds found. */
export async function review(team: Team, options: ReviewOptions = {}): Promise<Reviewed> {
  requirePerson(team, "review");
  const branch = branchName((await readHead(team.repo)).ref ?? "HEAD");
  return withLock(
    lockPath(team, `review-${sha256(branch).slice(0, 16)}`),
    () => reviewBranch(team, branch, options),
    0,
  );
}

async function reviewBranch(own: Team, branch: string, options: ReviewOptions): Promise<Reviewed> {
  const roster = await rosterOf(own);
  const chosen = options.reviewers && [...new Set(options.reviewers.map((name) => requireRole(roster, name)))];
  const team = withProject(own);
  const project = await requireOwnProject(team.repo, team.checkout);
  const writer = await ObjectWriter.open(team.repo);
  const notes = readNotes(team, branch);
  const close = (run: string) =>
    closeRound(team, run, (snapshot, records) => {
      const fixed = noteRound(notes, snapshot, records);
      saveNotes(team, branch, notes);
      return { fixed, records };
    }).then((closed) => {
      saveNotes(team, branch, Object.assign(notes, { open: undefined }));
      return closed;
    });
  if (notes.open) {
    await recoverAttempts(team, notes.open.run, () => {});
    await close(notes.open.run);
  }
  const base = await baseFor(team, notes, options.base);
  if (options.fresh) Object.assign(notes, { judged: {}, issues: [] });
  const dismissed = dismiss(notes, options.dismiss ?? []);
  const change = await workingChange(team, writer, base);
  // A file that goes back to older bytes is reviewed again: their issues may have been closed since.
  const current = new Set(change.changes.map(changeKey));
  notes.judged = Object.fromEntries(Object.entries(notes.judged).filter(([key]) => current.has(key)));
  saveNotes(team, branch, notes);

  const recheck = await issuesToRecheck(team, change, notes.issues);
  const round = planRound(roster, notes, { branch, changes: change.changes, chosen, recheck, note: options.note });
  const files = change.changes.map(({ path }) => path).sort();
  const found = { base, files, skipped: change.skipped, dismissed, problems: roster.problems };
  if (!round) return { ...found, reviews: [], unfinished: [], issues: notes.issues, fixed: [], interrupted: false };

  const run = await openRound(team, { project, writer, change, round }, (id, commit) => {
    Object.assign(notes, { rounds: notes.rounds + 1, base, open: { run: id, commit, verifier: round.verifier } });
    saveNotes(team, branch, notes);
  });
  // A standing member is bound to one run, and a round is not that run.
  // Nor does any command answer its reviewers, so they do not wait for that.
  const agents = { ...options, run, withoutMembers: true, patience: 0 };
  const report = await dispatch(team, agents).catch(async (error) => {
    await close(run);
    throw error;
  });
  const { fixed = [], records = [] } = (await close(run)) ?? {};
  const reviews = records
    .filter(({ outcome }) => outcome === "pass" || outcome === "rework")
    .map(({ task, role, outcome, summary, pins, issues }) => ({ task, role, outcome, summary, pins, issues }));
  const ref = records.length > 0 ? REVIEW_REFS + run : undefined;
  const { interrupted } = report;
  return {
    ...found,
    ref,
    reviews,
    unfinished: unfinishedIn(report, reviews),
    issues: notes.issues,
    fixed,
    interrupted,
  };
}

/** On a main branch, committing a fix moves the fork point past it. Open issues hold the base where it was. */
async function baseFor(team: Team, { base, issues }: ReviewNotes, revision: string | undefined): Promise<string> {
  const fork = await forkPoint(team.repo, revision);
  const isHeld = revision === undefined && base && issues.length > 0 && fork === (await readHead(team.repo)).commit;
  return isHeld && (await isAncestor(team.repo, base, fork)) ? base : fork;
}

function dismiss(notes: ReviewNotes, ids: readonly string[]): ReviewIssue[] {
  const dismissed = ids.map((id) => {
    const issue = notes.issues.find((each) => each.id === id.trim());
    if (!issue)
      throw new TeamError("UNKNOWN_ISSUE", { issue: id }, { detail: notes.issues.map((each) => each.id).join("\n") });
    return issue;
  });
  notes.issues = notes.issues.filter((issue) => !dismissed.includes(issue));
  return dismissed;
}

function unfinishedIn(
  { tasks, unassigned, question }: Dispatched,
  reviews: Reviewed["reviews"],
): Reviewed["unfinished"] {
  return tasks
    .filter(({ id, kind }) => kind === "review" && !reviews.some(({ task }) => task === id))
    .map(({ id, role = "" }) => ({
      role,
      reason:
        unassigned.find(({ task }) => task === id)?.reason ??
        ((question?.task ?? id) === id ? (question?.text ?? question?.summary) : undefined),
    }));
}
