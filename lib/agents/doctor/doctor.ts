import type { Failure } from "../../clone/last-failure.ts";
import { lastFailure } from "../../clone/last-failure.ts";
import { requirePerson, type Team } from "../../clone/team.ts";
import { asTeamError, type ErrorReport, TeamError } from "../../messages/errors.ts";
import { projectIfReadable } from "../../worktrees/discard.ts";
import { describePool, type PoolReport } from "../../worktrees/pool/size.ts";
import { type Finding, findingOf } from "./finding.ts";
import { hosts } from "./hosts.ts";
import { gitLocks, ownLocks } from "./locks.ts";
import { base, basics, branches, documents, hooks, settings } from "./project.ts";
import { runs } from "./runs.ts";
import { attemptWorktrees, moves, otherWorktrees } from "./worktrees.ts";

/** In order, since a repair can depend on an earlier one, as every event does on a free lock. */
const EXAMINATIONS = [
  basics,
  branches,
  gitLocks,
  ownLocks,
  moves,
  settings,
  documents,
  hooks,
  hosts,
  runs,
  attemptWorktrees,
  otherWorktrees,
  base,
];

export interface Diagnosis extends Pick<ErrorReport, "code" | "summary" | "action" | "detail"> {
  /** `--fix` can repair it. */
  fixable: boolean;
  fixed: boolean;
  /** It stops nothing, and is only worth knowing. */
  advisory: boolean;
}

export interface Checkup {
  /** Nothing is left that stops work. */
  healthy: boolean;
  findings: Diagnosis[];
  /** The last command that does work ended in this error. Its cause may be one that no examination sees. */
  lastFailure?: Failure;
  /** What is kept for the next worktrees. */
  pool?: PoolReport;
}

/** Explains what is wrong with this clone and, with `fix`, repairs what it can. It never deletes work. */
export async function doctor(team: Team, { fix = false }: { fix?: boolean } = {}): Promise<Checkup> {
  if (fix) requirePerson(team, "doctor --fix");
  const findings: Diagnosis[] = [];
  for (const examine of EXAMINATIONS) {
    for (const finding of await examine(team).catch(findingOf)) {
      if (team.signal?.aborted) throw new TeamError("INTERRUPTED", {});
      const diagnosis = await treat(finding, fix);
      if (!findings.some(({ summary }) => summary === diagnosis.summary)) findings.push(diagnosis);
    }
  }
  const project = await projectIfReadable(team, undefined);
  return {
    healthy: findings.every(({ fixed, advisory }) => fixed || advisory),
    findings,
    lastFailure: lastFailure(team),
    pool: project && (await describePool(project)),
  };
}

async function treat({ error, repair, advisory = false }: Finding, fix: boolean): Promise<Diagnosis> {
  const { code, summary, action, detail } = error.toJSON();
  const diagnosis = { code, summary, action, detail, advisory, fixable: repair !== undefined, fixed: false };
  if (!fix || !repair) return diagnosis;
  try {
    await repair();
    return { ...diagnosis, fixed: true };
  } catch (cause) {
    const failure = asTeamError(cause);
    return { ...diagnosis, action: failure.action, detail: `${failure.message}\n${failure.detail}`.trim() };
  }
}
