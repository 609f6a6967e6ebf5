import { z } from "zod";
import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { claim } from "../commands/attempt/claim.ts";
import { finish } from "../commands/attempt/finish.ts";
import { release } from "../commands/attempt/release.ts";
import { rosterOf } from "../commands/configure/roster.ts";
import { pause } from "../commands/decide/control.ts";
import { activity } from "../commands/show/activity.ts";
import { diff } from "../commands/show/diff.ts";
import { log } from "../commands/show/log.ts";
import { outcome } from "../commands/show/outcome.ts";
import { runs } from "../commands/show/runs.ts";
import { status } from "../commands/show/status.ts";
import { start } from "../commands/start/start.ts";
import type { Result } from "../generated/types.ts";
import { say } from "../messages/catalogue.ts";
import { storedJson } from "../protocol/paths.ts";
import { sha256 } from "../protocol/pins.ts";
import { oneLine } from "../protocol/text.ts";
import { replaceFile } from "../system/files.ts";
import { ask, replanOrAsk } from "./ask.ts";
import { run } from "./run.ts";
import { shortStatus } from "./short-status.ts";
import { badArguments, defineTool, inRun, type Tool } from "./tool.ts";

const PATCH_PAGE = 40_000;
const MOST_ENTRIES = 50;

const task = z.string();
const PLAN = { plan: z.looseObject({}).optional(), file: z.string().describe("A plan file, instead").optional() };

/** A plan given inline becomes a file, so that an error's lines and its next command hold. */
function planFile({ repo }: Team, { plan, file }: { plan?: object; file?: string }): string {
  if (!plan === !file) badArguments(say("mcp.planOrFile"));
  if (file) return file;
  const text = storedJson(plan);
  const path = localPath(repo, "inline-plans", `${sha256(text).slice(0, 12)}.json`);
  replaceFile(path, text);
  return path;
}

/** Every definition is in the model's context on every turn, so they are few and short. */
export const tools: Record<string, Tool> = {
  run,
  roles: defineTool({
    description: "List the roles that a plan can name.",
    input: z.strictObject({}),
    readOnly: true,
    async call(team) {
      const { roles, problems } = await rosterOf(team);
      const listed = roles.map(({ ref: name, class: roleClass, description, aliases, scope, handoff_to }) => {
        return { name, class: roleClass, description: oneLine(description, 200), aliases, scope, handoff_to };
      });
      return { roles: listed, problems };
    },
  }),
  start: defineTool({
    description: `Create a run from a plan. plan: {goal, instruction, tasks, final?, mode?: smart|strict, \
maxRework?}. instruction is the person's request, verbatim; without one you need a standing grant. A task: {id, goal, \
role, kind?: work|review|gate, needs?: [id], inputs?: [path], outputs?: [path], write?: [glob], acceptance?: [text], \
checks?: [command], reviews?: [id], reworkTo?: id, when?: {task, fact, equals}}. A gate has no role. Every task must \
lead to one final task.`,
    input: z.strictObject({
      ...PLAN,
      includeDirty: z.boolean().describe("Take uncommitted inputs along").optional(),
    }),
    call: async (team, input) =>
      shortStatus(await start(team, { plan: planFile(team, input), includeDirty: input.includeDirty, manager: true })),
  }),
  status: defineTool({
    description: `A run's tasks and what they wait for. report adds files, verdicts and open issues. Or list: all runs, \
its log, or what agents (of task) did last.`,
    input: inRun({
      report: z.boolean().optional(),
      list: z.enum(["runs", "log", "activity"]).optional(),
      task: task.optional(),
    }),
    readOnly: true,
    async call(team, { run, report, list, task }) {
      const subject = { run, task: task ? [task] : undefined };
      if (list === "runs") return { runs: (await runs(team)).runs.slice(0, MOST_ENTRIES) };
      if (list === "log") {
        const found = await log(team, subject);
        return { ...found, events: found.events.slice(-MOST_ENTRIES) };
      }
      if (list === "activity") {
        const found = await activity(team, subject);
        const last = found.entries.slice(-MOST_ENTRIES);
        return { ...found, entries: last.map((entry) => ({ ...entry, text: oneLine(entry.text, 400) })) };
      }
      return shortStatus(await (report ? outcome : status)(team, { run }));
    },
  }),
  claim: defineTool({
    description:
      "Claim a ready task before anyone works on it. Give its agent the sheet's path and the worktree; keep the token.",
    input: inRun({ task }),
    call: claim,
  }),
  finish: defineTool({
    description: `Hand off a claimed task: its worktree's edits, and result laid over its result file. Checks scope, \
outputs and checks; a refusal leaves it open. result: {summary, verdict?: pass|rework (reviews) or blocked, issues?: \
[{message, path?, line?, task?}], facts?, risks?, questions?}, as its agent gave it.`,
    input: inRun({ task: task.optional(), token: z.string().optional(), result: z.looseObject({}).optional() }),
    call: (team, input) => finish(team, { ...input, result: input.result as Partial<Result> | undefined }),
  }),
  release: defineTool({
    description: "Free a claimed task whose agent failed. Its work is saved and its token ends.",
    input: inRun({ task, reason: z.string().optional() }),
    call: release,
  }),
  diff: defineTool({
    description: "What the run or a task changed, or what a review or gate pins. Long patches page by nextOffset.",
    input: inRun({ task: task.optional(), stat: z.boolean().optional(), offset: z.number().min(0).optional() }),
    readOnly: true,
    async call(team, { offset = 0, ...input }) {
      const found = await diff(team, input);
      const end = offset + PATCH_PAGE;
      return {
        ...found,
        patch: found.patch.slice(offset, end),
        since: offset === 0 ? found.since?.slice(0, PATCH_PAGE) : undefined,
        nextOffset: end < found.patch.length ? end : undefined,
      };
    },
  }),
  pause: defineTool({
    description: "Stop the run with a question for the person, on any conflict or missing fact. Only they resume it.",
    input: inRun({ question: z.string() }),
    call: async (team, input) => shortStatus(await pause(team, input)),
  }),
  replan: defineTool({
    description:
      "Give a run a whole new plan; unchanged tasks keep their results. If it asks less or allows more, the person is asked.",
    input: inRun(PLAN),
    call: (team, input) => replanOrAsk(team, { run: input.run, plan: planFile(team, input) }),
  }),
  ask,
};
