// What the page may do.
import * as z from "zod/mini";
import { cancel, pause, resume } from "../commands/decide/control.ts";
import { approve, reject } from "../commands/decide/gates.ts";
import { answer } from "../commands/decide/live-questions.ts";
import { tell } from "../commands/decide/tell.ts";
import { status } from "../commands/show/status.ts";
import { TeamError } from "../messages/errors.ts";
import { digest, ofRun, ofTask, route, words } from "./route.ts";
import { saveUnsent } from "./unsent.ts";

/** Where the record says that a person gave their words. */
const ref = "dashboard";

const maybe = z.optional(words);
const flag = z.optional(z.boolean());
const positive = z.optional(z.int().check(z.gte(1)));
const budget = z.optional(z.number().check(z.gt(0)));
const comments = z.optional(
  z.array(z.object({ path: words, line: positive, side: z.optional(z.enum(["old", "new"])), message: words })),
);
/** Unlike the command line, the page always names the pins that it showed. */
const verdict = { ...ofTask, pins: digest };

export const WRITES = {
  unsent: route({ values: z.record(z.string(), z.unknown()) }, ({ team }, { values }) => saveUnsent(team, values)),

  draft: route({ goal: words, quick: flag, budget, checks: z.optional(z.array(words)) }, ({ goals }, request) => ({
    id: goals.begin(request),
  })),
  reply: route({ prompt: words, answer: words }, ({ goals }, given) => goals.reply(given.prompt, given.answer)),
  discard: route({}, ({ goals }) => goals.discard()),

  run: route({ ...ofRun, lands: flag }, async ({ team, operator }, { run, lands }) =>
    operator.run((await status(team, { run })).run, {}, lands),
  ),
  land: route(ofRun, async ({ team, operator }, given) => operator.land((await status(team, given)).run)),
  pause: route(ofRun, async ({ team }, given) => void (await pause(team, given))),
  cancel: route(ofRun, async ({ team }, given) => void (await cancel(team, given))),

  approve: route({ ...verdict, quote: words }, async ({ team, operator }, given) =>
    operator.carryOn((await approve(team, { ...given, ref })).run),
  ),
  reject: route({ ...verdict, quote: z.string(), to: maybe, comments }, async ({ team, operator }, given) =>
    operator.carryOn((await reject(team, { ...given, ref })).run),
  ),
  tell: route({ ...ofRun, words: maybe, task: maybe, comments }, async ({ team, operator }, given) => {
    const { run, told } = await tell(team, { ...given, ref });
    operator.carryOn(run);
    return told;
  }),
  answer: route({ ...ofRun, id: z.int(), words: maybe, grant: flag }, async ({ team, operator }, given) =>
    operator.carryOn((await answer(team, { ...given, ref })).run),
  ),
  resume: route(
    {
      ...ofRun,
      question: words,
      answer: maybe,
      to: maybe,
      facts: z.optional(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))),
      rounds: positive,
      budget,
    },
    async ({ team, operator }, { question, budget, ...given }) => {
      if ((await status(team, given)).question?.summary !== question) throw new TeamError("QUESTION_CHANGED", given);
      const { run } = await resume(team, given);
      if (budget) operator.run(run, { budget });
      else operator.carryOn(run);
    },
  ),
};
