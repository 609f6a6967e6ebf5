import type { Question } from "../generated/types.ts";
import { say, shellWord } from "../messages/catalogue.ts";
import { type Run, taskOf } from "./graph.ts";
import { currentVersion } from "./pins.ts";
import { progressOf } from "./progress.ts";
import { reworkQuestion } from "./rework.ts";
import type { RunState } from "./state.ts";

/** The question that a state itself raises, if any. */
export function dueQuestion(run: Run, state: RunState): Question | undefined {
  if (!mayAsk(run, state)) return undefined;
  const progress = progressOf(run, state);
  const stuck = [...state.tasks.values()].find((record) => record.blocked);
  if (stuck) return { reason: "blocked", task: stuck.id, text: stuck.blocked?.join("\n") };
  return (
    reworkQuestion(run, state, progress) ??
    progress.missingFact ??
    (isAtLastStep(run, state) ? missingOutput(run, state) : undefined)
  );
}

/** Most states can raise no question, which shows without assessing every task. */
function mayAsk(run: Run, { tasks }: RunState): boolean {
  if ([...tasks.values()].some(({ blocked, objection }) => blocked || objection)) return true;
  const mayBeSettled = (id: string): boolean => {
    const { when, reviews } = taskOf(run, id);
    return Boolean(tasks.get(id)?.done || when || reviews.length > 0);
  };
  return run.order.some(({ when }) => when?.fact) || taskOf(run, run.final).needs.every(mayBeSettled);
}

/** Only completion, or the opening of the final gate, is left. */
export function isAtLastStep(run: Run, state: RunState): boolean {
  const { finished, standings } = progressOf(run, state);
  return finished || (run.tasks.get(run.final)?.kind === "gate" && standings.get(run.final)?.phase === "due");
}

function missingOutput(run: Run, state: RunState): Question | undefined {
  for (const { id, outputs } of run.order) {
    const paths = state.tasks.get(id)?.done ? outputs.filter((path) => !currentVersion(state, path).mode) : [];
    if (paths.length > 0) return { reason: "output-missing", task: id, paths };
  }
  return undefined;
}

export function describeQuestion(question: Question): string {
  const { reason, task = "", fact = "", paths = [], targets = [], text, values, dependents = [] } = question;
  const expected =
    values &&
    say(values[0] === true ? "question.trueOrFalse" : "question.values", {
      values: values.map(String),
      tasks: dependents.slice(0, 20),
    });
  const choices = targets.length > 1 && say("question.targets", { tasks: targets.slice(0, 20) });
  const wording = question.byPerson ? "rejected" : reason;
  return [say(`question.${wording}`, { task, fact, paths }), text, expected, choices].filter(Boolean).join("\n");
}

/** A command that answers a question. */
export function answerCommand(
  { reason, fact, values: [value = true] = [], targets: [target] = [] }: Question,
  run: string,
): string {
  const answer =
    reason === "missing-fact"
      ? ` --fact ${shellWord(`${fact}=${value}`)}`
      : reason === "blocked"
        ? ' --answer "Use your own judgement"'
        : target
          ? ` --to ${shellWord(target)}`
          : "";
  return `team resume${answer} --run ${run}`;
}
