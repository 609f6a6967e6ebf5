import * as z from "zod/mini";
import type { Team } from "../clone/team.ts";
import { resume } from "../commands/decide/control.ts";
import { parseFacts } from "../commands/decide/facts.ts";
import { approve, gate, reject } from "../commands/decide/gates.ts";
import { attemptDetail, attemptLog, changeSinceLastAttempt } from "../commands/show/attempt-detail.ts";
import { diff } from "../commands/show/diff.ts";
import { status } from "../commands/show/status.ts";
import { loadRun } from "../history/snapshot.ts";
import { TeamError } from "../messages/errors.ts";
import { taskOf } from "../protocol/graph.ts";
import { pickerRoles } from "./role-picker.ts";

/** Where the record says that a person gave their words. */
const REF = "dashboard";

const words = z.string().check(z.minLength(1));
const ofRun = { run: words };
const ofTask = { ...ofRun, task: words };
const ofAttempt = { ...ofTask, attempt: z.coerce.number().check(z.int(), z.gte(0)) };
/** Unlike the command line, the page always names the pins that it showed. */
const answer = { ...ofTask, quote: words, pins: z.string().check(z.length(64)) };

function route<Shape extends z.core.$ZodShape, Reply>(
  shape: Shape,
  handle: (team: Team, input: z.infer<z.ZodMiniObject<Shape>>) => Promise<Reply>,
): (team: Team, input: z.infer<z.ZodMiniObject<Shape>>) => Promise<Reply> {
  const schema = z.object(shape);
  return (team, input) => handle(team, schema.safeParse(input).data ?? refuse());
}

function refuse(): never {
  throw new TeamError("BAD_REQUEST", {});
}

export const READS = {
  roles: route({}, pickerRoles),
  attempt: route(ofAttempt, attemptDetail),
  log: route(ofAttempt, attemptLog),
  since: route(ofAttempt, changeSinceLastAttempt),
  diff: route(ofAttempt, async (team, options) => (await diff(team, options)).patch),
  gate: route(ofTask, async (team, options) => {
    const { reviews, pins: pinned, targets } = await gate(team, options);
    // The digest comes from the same reading as the patch, so an answer covers exactly what is shown.
    const { patch, since, files, pins = "" } = await diff(team, options);
    const { run } = await loadRun(team, options.run);
    const changed = new Set(files);
    const { reworkTo } = taskOf(run, options.task);
    return {
      patch,
      since,
      pins,
      unchanged: pinned.flatMap(({ path, mode }) => (mode && !changed.has(path) ? path : [])),
      reviews: reviews.map(({ task, role, outcome, summary, issues = [] }) => ({
        task,
        role,
        outcome,
        summary,
        issues,
      })),
      // A task that was skipped has no work to send back.
      reworkTo: targets.find((id) => id === reworkTo),
      targets,
    };
  }),
};

export const WRITES = {
  approve: route(answer, async (team, given) => (await approve(team, { ...given, ref: REF })).tip),
  reject: route(
    { ...answer, to: z.optional(words) },
    async (team, given) => (await reject(team, { ...given, ref: REF })).tip,
  ),
  resume: route(
    {
      ...ofRun,
      question: words,
      answer: z.optional(words),
      to: z.optional(words),
      fact: z.optional(words),
      rounds: z.optional(z.int().check(z.gte(1))),
    },
    async (team, { question, fact, ...given }) => {
      if ((await status(team, given)).question?.summary !== question) throw new TeamError("QUESTION_CHANGED", given);
      return (await resume(team, { ...given, facts: parseFacts(fact ? [fact] : undefined, refuse) })).tip;
    },
  ),
};
