import { z } from "zod";
import { removeTeam } from "../agents/leave.ts";
import { type RunOption, requirePerson, type Team } from "../clone/team.ts";
import { allow, cancel, resume } from "../commands/decide/control.ts";
import { parseFacts } from "../commands/decide/facts.ts";
import { approve, gate, reject } from "../commands/decide/gates.ts";
import { land } from "../commands/land/land.ts";
import { sync } from "../commands/land/sync.ts";
import { diff, sinceNote } from "../commands/show/diff.ts";
import { approveCommand, status } from "../commands/show/status.ts";
import { planSource } from "../commands/start/plan-input.ts";
import { replan } from "../commands/start/replan.ts";
import { readHead } from "../git/refs.ts";
import { loadRun } from "../history/snapshot.ts";
import { say, shellWord } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { block, lines, paragraphs } from "../messages/text-layout.ts";
import { liveQuestions } from "../protocol/asking.ts";
import { taskOf } from "../protocol/graph.ts";
import { branchName } from "../protocol/paths.ts";
import { sha256 } from "../protocol/pins.ts";
import { requireComplete } from "../protocol/preconditions.ts";
import { answerCommand } from "../protocol/questions.ts";
import { reworkTargets } from "../protocol/rework.ts";
import { hasRule } from "../protocol/rules.ts";
import { recordOf } from "../protocol/state.ts";
import { oneLine } from "../protocol/text.ts";
import { type Asker, askInput, choice, confirmation, MOST_PATHS, pathList, shownPatch, someOf } from "./forms.ts";
import { shortStatus } from "./short-status.ts";
import { askTell, askTry, liveQuestionForm } from "./steer.ts";
import { badArguments, defineTool, Form } from "./tool.ts";

/** The field for the task to send back. */
function targetField(ids: string[]): z.ZodOptional<z.ZodType<string>> | undefined {
  return ids.length > 0
    ? z
        .enum(ids)
        .meta({ title: say("form.to") })
        .optional()
    : undefined;
}

const askGate: Asker = async (team, now, subject) => {
  const { run } = now;
  const task = subject.task ?? now.tasks.find(({ pins }) => pins)?.id;
  if (!task) throw new TeamError("NO_GATE_WAITING", { run });
  const { goal, digest, pins, reviews, targets } = await gate(team, { run, task });
  const shown = await diff(team, { run, task });
  const patch = sinceNote(shown) + shown.patch;
  if (shown.pins !== digest) throw new TeamError("PINS_CHANGED", { task, run });
  const verdicts = reviews.map(
    (each) => `${each.task}: ${say(`outcome.${each.outcome}`)}: ${oneLine(each.summary, 300)}`,
  );
  const paths = pins.map(({ path, mode }) => (mode ? path : `${path} (${say("report.deleted")})`));
  return new Form({
    message: paragraphs(
      say("status.gate", { task, goal: oneLine(goal), run }),
      pathList(say("form.pins", { digest: digest.slice(0, 12) }), paths) || say("form.noPins"),
      block(say("report.verdicts"), verdicts.join("\n")),
      shownPatch(patch),
    ),
    command: approveCommand(run, { id: task, pins: digest }),
    fields: someOf({
      decision: choice("reject", "approve"),
      words: z
        .string()
        .meta({ title: say("form.words") })
        .optional(),
      to: targetField(targets),
    }),
    act({ decision, words = "", to }, ref) {
      const answer = { run, task, ref, pins: digest };
      const quote = words.trim();
      const answered =
        decision === "approve"
          ? approve(team, { ...answer, quote: quote || decision })
          : reject(team, { ...answer, quote, to });
      return answered.then(shortStatus);
    },
  }) as Form;
};

const askQuestion: Asker = async (team, now, subject) => {
  const { run, question } = now;
  const snapshot = await loadRun(team, run);
  const live = liveQuestions(snapshot.state).find(({ task }) => task === (subject.task ?? task));
  if (!question && live) return liveQuestionForm(team, run, live);
  if (!question) throw new TeamError("NOT_PAUSED", { run });
  const { reason, fact = "", summary, targets } = question;
  const words = z.string().meta({ title: say("form.answer") });
  const rounds = z
    .int()
    .min(1)
    .max(100)
    .meta({ title: say("form.rounds") });
  return new Form({
    message: paragraphs(say("form.paused", { run, goal: oneLine(now.goal, 100) }), summary),
    command: answerCommand(question, run),
    fields: someOf({
      decision: choice("wait", "resume"),
      answer: words.optional(),
      value: reason === "missing-fact" ? z.string().meta({ title: fact }).optional() : undefined,
      rounds: reason === "rework-limit" ? rounds.optional() : undefined,
      to: targetField(targets ?? reworkTargets(snapshot.run, snapshot.state)),
    }),
    act({ decision, value, ...answer }) {
      if (decision !== "resume") return undefined;
      const facts = parseFacts(value?.trim() ? [`${fact}=${value.trim()}`] : undefined, badArguments);
      return resume(team, { ...answer, run, facts }).then(shortStatus);
    },
  }) as Form;
};

const askAllow: Asker = async (team, { run }, { task, paths = [] }) => {
  if (!task || paths.length === 0 || paths.length > MOST_PATHS)
    badArguments(say("mcp.allowNeeds", { most: MOST_PATHS }));
  const snapshot = await loadRun(team, run);
  const { attempt, open } = recordOf(snapshot.state, taskOf(snapshot.run, task).id);
  if (!open && !hasRule(snapshot.run.header, "growingScope")) throw new TeamError("NOT_CLAIMED", { task, run });
  return confirmation(
    pathList(say("form.allow", { task, attempt: open ? attempt : attempt + 1, run }), paths),
    `team allow ${[task, ...paths].map(shellWord).join(" ")} --run ${run}`,
    async (ref) => shortStatus(await allow(team, { run, task, paths, quote: "yes", ref })),
  );
};

const askLand: Asker = async (team, { run, goal, state }) => {
  requireComplete(run, state);
  const [{ files }, { ref = "HEAD" }] = await Promise.all([diff(team, { run }), readHead(team.repo)]);
  return confirmation(
    paragraphs(
      say("form.land", { run, goal: oneLine(goal, 100), branch: branchName(ref) }),
      pathList(say("report.files"), files),
    ),
    `team land --run ${run}`,
    () => land(team, { run }),
  );
};

const askSync: Asker = async (team, { run, goal }) =>
  confirmation(say("form.sync", { run, goal: oneLine(goal, 100) }), `team sync --run ${run}`, async () =>
    shortStatus(await sync(team, { run })),
  );

const askCancel: Asker = async (team, { run, goal }) =>
  confirmation(say("form.cancel", { run, goal: oneLine(goal, 100) }), `team cancel --run ${run}`, async () =>
    shortStatus(await cancel(team, { run })),
  );

function askRemove(team: Team): Form {
  requirePerson(team, "init");
  return confirmation(say("form.remove", { folder: team.checkout }), "team init --remove", () => removeTeam(team));
}

/** Each subject about a run, with the command that takes the same decision. */
const ASKERS = {
  gate: ["approve", askGate],
  question: ["resume", askQuestion],
  tell: ["tell", askTell],
  try: ["try", askTry],
  allow: ["allow", askAllow],
  sync: ["sync", askSync],
  land: ["land", askLand],
  cancel: ["cancel", askCancel],
} as const;

export const ask = defineTool({
  description: `Put a decision to the person in a form; you cannot answer for them. gate: approve or reject. question: \
of a waiting agent or a pause. tell: pass their words to the agents; on finished work, a follow-up. try: a worktree for \
them; again, to hand in their edits. allow: more paths for a task. sync: merge their branch in. land: merge the run. \
cancel. remove: uninstall team.`,
  input: askInput,
  async call(team, subject) {
    if (subject.about === "remove") return askRemove(team);
    const [command, asker] = ASKERS[subject.about];
    requirePerson(team, command);
    return asker(team, await status(team, subject), subject);
  },
});

/** Records a new plan at once, unless it gives up something that only the person can. */
export async function replanOrAsk(team: Team, options: RunOption & { plan: string }): Promise<object> {
  const { plan } = options;
  const { run, concessions } = await replan(team, { ...options, dryRun: true });
  if (concessions.length === 0) return shortStatus(await replan(team, { run, plan }));
  const digest = sha256(planSource(team, plan).text).slice(0, 12);
  return confirmation(
    block(say("form.replan", { run, file: plan, digest }), lines(...concessions.map(({ summary }) => summary))),
    `team replan ${shellWord(plan)} --quote "Agreed" --ref terminal --run ${run}`,
    async (ref) => shortStatus(await replan(team, { run, plan, quote: "yes", ref })),
  );
}
