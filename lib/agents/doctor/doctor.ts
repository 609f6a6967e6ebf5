import { requirePerson, type Team } from "../../clone/team.ts";
import { asTeamError, type ErrorReport } from "../../messages/errors.ts";
import { EXAMINATIONS, type Finding } from "./examinations.ts";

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
}

/** Explains what is wrong with this clone and, with `fix`, repairs what it can. It never deletes work. */
export async function doctor(team: Team, { fix = false }: { fix?: boolean } = {}): Promise<Checkup> {
  if (fix) requirePerson(team, "doctor --fix");
  const findings: Diagnosis[] = [];
  // In order, since a repair can depend on an earlier one, as every event does on a free lock.
  for (const examine of EXAMINATIONS) {
    for (const finding of await examine(team).catch((cause): Finding[] => [{ error: asTeamError(cause) }])) {
      const diagnosis = await treat(finding, fix);
      if (!findings.some(({ summary }) => summary === diagnosis.summary)) findings.push(diagnosis);
    }
  }
  return { healthy: findings.every(({ fixed, advisory }) => fixed || advisory), findings };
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
