import { draftPlan, type PlanDraft } from "../../agents/drafting/goal.ts";
import type { Team } from "../../clone/team.ts";
import type { Plan } from "../../generated/types.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { block, lines } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { EXIT, type Flags, type Output } from "../command.ts";
import { AGENT_OPTIONS, agentOptionsFrom, type GOAL_OPTIONS } from "../options/agent-options.ts";
import { ask, isTerminal, print, STDERR } from "../terminal.ts";
import { showProgress } from "./progress.ts";
import { describeUsage } from "./status.ts";

export type GoalFlags = Flags<typeof AGENT_OPTIONS & typeof GOAL_OPTIONS>;

/** Drafts a plan while showing what the planner does. On a terminal its questions are asked at once. */
export async function draftInView(team: Team, goal: string, flags: GoalFlags): Promise<PlanDraft> {
  const progress = showProgress();
  const label = say("plan.label");
  const draft = await draftPlan(team, {
    ...{ goal, quick: flags.quick, checks: flags.check, answers: flags.answer, ...agentOptionsFrom(flags) },
    onStart: (host) => progress.begin(label, host),
    onOutput: (text) => progress.update(label, text),
    onNotice: (text) => progress.onNotice(`${label}: ${text}`),
    ask:
      isTerminal(0) && isTerminal(STDERR) && !flags.json
        ? (question) => progress.aside(() => ask(`${question}\n>`))
        : undefined,
  }).finally(progress.close);
  if (draft.usage) print(STDERR, `${label}: ${describeUsage(draft.usage)}`);
  return draft;
}

/** What each task may change and what is run for it, since nobody has read a drafted plan yet. */
export function describePlan({ goal, tasks }: Plan): string {
  const described = tasks.map((task) => {
    const details = (["needs", "reviews", "write", "outputs", "checks"] as const).flatMap((key) =>
      task[key]?.length ? `${key}: ${oneLine([task[key]].flat().join(", "))}` : [],
    );
    const heading = `${task.id} (${oneLine(task.role ?? say("status.person"))}): ${oneLine(task.goal, 200)}`;
    return block(heading, lines(...details)) || heading;
  });
  return block(say("plan.heading", { goal: oneLine(goal, 200) }), lines(...described));
}

/** The command that it ends with keeps the limits that were given, since a budget that fell away would be costly. */
export function questionsOutput(command: "run" | "plan", goal: string, flags: GoalFlags, draft: PlanDraft): Output {
  const { questions, usage } = draft;
  const kept = [...Object.keys(AGENT_OPTIONS), "check", "jobs", "output"].flatMap((name) =>
    [(flags as Record<string, unknown>)[name] ?? []].flat().map((value) => ` --${name} ${shellWord(String(value))}`),
  );
  const words = command === "run" ? `--goal=${shellWord(goal)}` : shellWord(goal);
  const next = `team ${command} ${words}${kept.join("")}${' --answer "Your answer"'.repeat(questions.length)}`;
  return {
    json: { state: "waiting", questions, usage, next },
    text: () =>
      lines(
        block(say("plan.questions"), lines(...questions.map((question, index) => `${index + 1}. ${question}`))),
        say("cli.next", { command: next }),
      ),
    exit: EXIT.waiting,
  };
}
