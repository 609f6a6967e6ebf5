import { finish } from "../../commands/attempt/finish.ts";
import { parseFacts } from "../../commands/decide/facts.ts";
import type { Verdict } from "../../generated/types.ts";
import { defineCommand } from "../command.ts";
import { finishedView } from "../views/finish.ts";

export const command = defineCommand({
  group: "Work on a task",
  summary: "Hand off an attempt, with its edits and its result, or hand in your edits from team try",
  arguments: "[TASK]",
  options: {
    token: { value: "T", help: "The claim's token. With TASK, it finishes from outside the worktree" },
    summary: { value: "TEXT", help: "What was done or found" },
    subject: { value: "TEXT", help: "The commit's subject, if not the summary's first line" },
    verdict: { value: "V", help: "pass or rework for a review; blocked for any task" },
    issue: { value: "MESSAGE", multiple: true, help: "A defect to fix" },
    question: { value: "TEXT", multiple: true, help: "What a person must answer" },
    fact: { value: "NAME=VALUE", multiple: true, help: "A fact that a later task's condition tests" },
    from: { value: "REV", help: "The commit that holds the work, for a claim without a worktree" },
  },
  examples: [
    'team finish --summary "Add the limiter"',
    'team finish --verdict rework --issue "The window never resets"',
  ],
  async run({ args: [task], flags, team: open, usageError }) {
    const { run, token, from, summary, subject, verdict, issue, question: questions } = flags;
    const team = await open();
    if (!task && !token && !team.attempt) {
      const handedIn = await (await import("../views/hand-in.ts")).handInOutput(team, {
        run,
        summary: summary ?? subject,
      });
      if (handedIn) return handedIn;
    }
    const result = {
      summary,
      subject,
      verdict: verdict as Verdict,
      issues: issue?.map((message) => ({ message })),
      questions,
      facts: parseFacts(flags.fact, usageError),
    };
    return finishedView(await finish(team, { run, task, token, from, result }));
  },
});
