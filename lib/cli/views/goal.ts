import type { FailingBase, FailingChecks } from "../../agents/drafting/base-trial.ts";
import type { GoalOptions, Halted } from "../../agents/drafting/start-goal.ts";
import type { Team } from "../../clone/team.ts";
import type { Plan, Usage } from "../../generated/types.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { usageFigures } from "../../messages/figures.ts";
import { block, indent, lines, paragraphs } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { EXIT, type Flags, type Options, type Output } from "../command.ts";
import { AGENT_OPTIONS, BASE_OPTION, GOAL_OPTIONS, JOBS_OPTION } from "../options/agent-options.ts";
import { ask, isTerminal, print, STDERR } from "../terminal.ts";
import type { Progress } from "./progress.ts";
import { START_OPTIONS } from "./start.ts";

/** A person who has started a goal may have walked away, and the run need not wait for this answer. */
const TRUST_PATIENCE_SECONDS = 60;

export type GoalFlags = Flags<typeof GOAL_OPTIONS>;

/** Shows what the planner does. On a terminal the person is asked at once; elsewhere nothing is asked. */
export function goalDialogue(team: Team, flags: GoalFlags, progress: Progress): Omit<GoalOptions, "goal"> {
  const label = say("plan.label");
  const canAsk = isTerminal(0) && isTerminal(STDERR) && !flags.json;
  const askAfter = (text: string, question: string, signal = team.signal): Promise<string> =>
    progress.aside(() => {
      print(STDERR, text);
      return ask(question, signal);
    });

  async function trustChecks(commands: string[]): Promise<boolean> {
    // Whole and on one line, so that no part of a command can hide.
    const shown = commands.map((command) => (oneLine(command) === command ? command : JSON.stringify(command)));
    const question = say("plan.trust", { seconds: TRUST_PATIENCE_SECONDS });
    const patience = AbortSignal.timeout(TRUST_PATIENCE_SECONDS * 1000);
    return /^(y|yes|是)$/i.test(await askAfter(block(say("plan.unknownChecks"), lines(...shown)), question, patience));
  }

  async function failingChecks(base: FailingBase): Promise<FailingChecks | undefined> {
    const answer = (await askAfter(describeBase(base), say("base.ask"))).toLowerCase();
    return (["fix", "skip"] as const).find((choice) => answer === choice);
  }

  return {
    quick: flags.quick,
    checks: flags.check,
    answers: flags.answer,
    trustChecks: flags["trust-checks"] ?? (canAsk && trustChecks),
    ...(canAsk && { ask: (question) => askAfter(question, ">"), failingChecks }),
    command: (goal) => repeated("run", goal, flags),
    onStart: (host) => progress.begin(label, host),
    onOutput: (text) => progress.update(label, text),
    onNotice: progress.onNotice,
    onPlan({ plan, usage, leftOut }) {
      progress.end(label);
      progress.onNotice(lines(describePlanning(usage), describePlan(plan), describeLeftOut(leftOut)));
    },
  };
}

export function describePlanning(usage?: Usage): string {
  return usage ? say("plan.usage", { totals: usageFigures(usage) }) : "";
}

/** What each task may change and what is run for it, since nobody has read a drafted plan yet. */
export function describePlan(plan: Plan): string {
  const keys = ["source", "needs", "reviews", "write", "outputs", "checks", "suggestedChecks"] as const;
  const described = plan.tasks.map((task) => {
    const details = keys.flatMap((key) =>
      task[key]?.length ? `${key}: ${oneLine([task[key]].flat().join(", "))}` : [],
    );
    const heading = `${task.id} (${oneLine(task.role ?? say("status.person"))}): ${oneLine(task.goal, 200)}`;
    return block(heading, lines(...details)) || heading;
  });
  return lines(
    block(say("plan.heading", { goal: oneLine(plan.goal, 200) }), lines(...described)),
    plan.tasks.some((task) => task.suggestedChecks) && say("plan.suggested"),
  );
}

export function describeLeftOut(items: string[] = []): string {
  return block(say("plan.leftOut"), lines(...items));
}

function describeBase({ step, output, log, uncopied }: FailingBase): string {
  return lines(
    say(`base.${step}Failed`),
    indent(output.trimEnd()),
    say("base.log", { log: shellWord(log) }),
    block(say("base.uncopied"), lines(...uncopied.map((path) => oneLine(`/${path}`)))),
  );
}

/** The same command again. It keeps the options that were given, since a budget that fell away would be costly. */
function repeated(command: "run" | "plan", goal: GoalOptions["goal"], flags: GoalFlags): string {
  const { answer, ...drafting } = GOAL_OPTIONS;
  const options: Options = { ...AGENT_OPTIONS, ...drafting, ...BASE_OPTION, ...JOBS_OPTION, ...START_OPTIONS };
  const kept = [...Object.keys(options), "land", "output"].flatMap((name) =>
    [(flags as Record<string, unknown>)[name] ?? []].flat().map((value) => {
      if (value === true || value === "") return ` --${name}`;
      return ` --${name}${options[name]?.optional ? "=" : " "}${shellWord(String(value))}`;
    }),
  );
  const words = shellWord(typeof goal === "string" ? goal : goal.file);
  return `team ${command} ${command === "run" && typeof goal === "string" ? "--goal=" : ""}${words}${kept.join("")}`;
}

export function haltedOutput(
  command: "run" | "plan",
  goal: GoalOptions["goal"],
  flags: GoalFlags,
  { questions, failingBase, usage }: Omit<Halted, "state">,
): Output {
  const again = repeated(command, goal, flags);
  const [fix, skip] = [`${again} --failing-checks fix`, `${again} --failing-checks skip`];
  const next = failingBase ? fix : again + ' --answer "Your answer"'.repeat(questions.length);
  const numbered = questions.map((question, index) => `${index + 1}. ${question}`);
  return {
    json: { state: "waiting", questions, failingBase, usage, next, ...(failingBase && { choices: { fix, skip } }) },
    text: () =>
      failingBase
        ? paragraphs(
            describeBase(failingBase),
            lines(say("base.mend"), say("base.orFix", { command: fix }), say("base.orSkip", { command: skip })),
          )
        : lines(block(say("plan.questions"), lines(...numbered)), say("cli.next", { command: next })),
    exit: EXIT.waiting,
  };
}
