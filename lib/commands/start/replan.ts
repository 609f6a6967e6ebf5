import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { mergedInto, treeOf } from "../../git/commits.ts";
import { requireUnlanded } from "../../history/landed.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { commitOfEvent, type Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import { openRun } from "../../journal/selection.ts";
import type { Problem } from "../../messages/errors.ts";
import { compileRun, type Run } from "../../protocol/graph.ts";
import { revisionOf } from "../../protocol/replan.ts";
import { recordOf } from "../../protocol/state.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";
import { type PlanInput, planSource, readPlan } from "./plan-input.ts";

export interface ReplanOptions extends RunOption {
  plan: PlanInput;
  /** The person's words and where they gave them. Needed if the new plan asks less. */
  quote?: string;
  ref?: string;
  /** Records nothing. */
  dryRun?: boolean;
}

export interface Replanned extends Status {
  added: string[];
  removed: string[];
  changed: string[];
  /** Tasks whose result or open attempt is given up. Their changes leave the tip and stay in history. */
  superseded: string[];
  /** Why a person's words are needed, if they are. */
  concessions: Problem[];
  recorded: boolean;
}

type Effect = Omit<Replanned, keyof Status | "recorded">;

/** Gives a run a new plan. Unchanged tasks keep their results, unless they follow a changed one. */
export async function replan(team: Team, options: ReplanOptions): Promise<Replanned> {
  requirePerson(team, "replan");
  const source = planSource(team, options.plan);
  const id = (await openRun(team, options)).state.run;
  const project = await projectOfRun(team, id);
  const [quote, ref] = [options.quote, options.ref].map((text) => (text?.trim() ? text : undefined));
  let effect: Effect | undefined;
  const { snapshot, decision } = await recordEvent(team, id, async (now) => {
    await requireUnlanded(team, now);
    const { header } = now.run;
    const [tree, ...trees] = await inputTrees(team, now);
    const { plan, roles } = await readPlan(team, source, {
      project,
      tree: tree as string,
      earlier: { plan: now.run.plan, trees },
      artifacts: header.artifacts,
      frozen: header.roles,
    });
    // Compared and decided on in the form that is stored.
    const proposed = JSON.parse(
      JSON.stringify({ header: { ...header, roles }, plan: { instruction: now.run.plan.instruction, ...plan } }),
    );
    effect = effectOf(now, proposed);
    const isSame = process
      .getBuiltinModule("node:util")
      .isDeepStrictEqual(proposed.plan, JSON.parse(JSON.stringify(now.run.plan)));
    return options.dryRun || isSame ? undefined : { event: { type: "replan", quote, ref }, proposed };
  });
  const after = options.dryRun ? snapshot : await settle(team, id);
  return { ...(await statusOf(team, after)), ...(effect as Effect), recorded: decision !== undefined };
}

/** Where inputs are or were looked up, the latest first: each base that the run took in, and its start. */
async function inputTrees(team: Team, snapshot: Snapshot): Promise<string[]> {
  const start = await commitOfEvent(team, snapshot, 0);
  const bases = snapshot.state.syncedTo ? await mergedInto(team.repo, snapshot.tip, start) : [];
  return Promise.all([...bases, start].map((commit) => treeOf(team.repo.objects, commit)));
}

function effectOf({ run, state }: Snapshot, { header, plan }: Pick<Run, "header" | "plan">): Effect {
  const { affected, ...revision } = revisionOf(run, state, compileRun(header, plan, run.added));
  const superseded = affected.filter((id) => recordOf(state, id).done ?? recordOf(state, id).open);
  return { ...revision, superseded };
}
