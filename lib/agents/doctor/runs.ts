import type { LocalAttempt } from "../../clone/attempts.ts";
import { hasBegun, isOpen, localAttempts } from "../../clone/attempts.ts";
import { serves } from "../../clone/serving.ts";
import type { Team } from "../../clone/team.ts";
import { dispatchLock, lockPath } from "../../clone/team.ts";
import { settle } from "../../commands/settle/settle.ts";
import { worktreeOfBranch } from "../../git/refs.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { runRef } from "../../protocol/paths.ts";
import { describeQuestion } from "../../protocol/questions.ts";
import { automaticStep } from "../../protocol/readiness.ts";
import { withLock } from "../../system/lock.ts";
import { recoverAttempts } from "../dispatch/recovery.ts";
import { type Finding, forEachRun, isHeld } from "./finding.ts";

/** The questions that a failure raises. The others are a person's to decide in any healthy run. */
const FAILURES = ["agent", "checks-failed"];

export async function runs(team: Team): Promise<Finding[]> {
  const unreadable: Finding[] = [];
  const warn = (error: TeamError): unknown => unreadable.push({ error, advisory: true });
  const open = await unlandedRuns({ ...team, warn });
  return [...unreadable, ...(await forEachRun(open, (snapshot) => examineRun(team, snapshot)))];
}

async function examineRun(team: Team, snapshot: Snapshot): Promise<Finding[]> {
  const { run, question } = snapshot.state;
  const findings: Finding[] = [];
  const folder = await worktreeOfBranch(team.repo, runRef(run));
  if (folder) findings.push({ error: new TeamError("RUN_CHECKED_OUT", { run, folder }) });
  if (question && FAILURES.includes(question.reason))
    findings.push({ error: new TeamError("RUN_STOPPED", { run }, { detail: describeQuestion(question) }) });
  if (isHeld(team, dispatchLock(run))) return findings;
  const dispatched = localAttempts(team.repo, run).filter((attempt) => attempt.dispatched);
  // A refused attempt is left open on purpose, for a person to look at.
  const isRefused = (attempt: LocalAttempt): boolean => attempt.phase === "submitted" && isOpen(snapshot, attempt);
  const orphans = dispatched.filter(
    (attempt) => (hasBegun(attempt) && attempt.agent) || (isOpen(snapshot, attempt) && !isRefused(attempt)),
  );
  for (const { task } of dispatched.filter((attempt) => isRefused(attempt) && !orphans.includes(attempt)))
    findings.push({ error: new TeamError("HANDOFF_LEFT", { run, task }) });
  if (orphans.length > 0) {
    const lock = lockPath(team, dispatchLock(run));
    const repair = (): Promise<void> => withLock(lock, () => recoverAttempts(team, run, () => {}, orphans), 0);
    findings.push({ error: new TeamError("ORPHANED_AGENTS", { run, tasks: orphans.map(({ task }) => task) }), repair });
  }
  if (automaticStep(snapshot.run, snapshot.state) && serves(team, snapshot))
    findings.push({ error: new TeamError("STEP_LEFT", { run }), repair: () => settle(team, run), advisory: true });
  return findings;
}
