import { defineCommand } from "../command.ts";
import { AGENT_OPTIONS, agentOptionsFrom, JOBS_OPTION } from "../options/agent-options.ts";

export const command = defineCommand({
  group: "Run",
  summary: "Have the routed reviewers read your change. It needs no plan and no set-up",
  options: {
    base: { value: "REV", help: "The change since HEAD forked from REV. Default: from the main branch" },
    role: { value: "ROLE", multiple: true, help: "Has this role review every file, in place of the routed reviewers" },
    note: { value: "TEXT", help: "Your words for the reviewers, such as what to look for" },
    dismiss: { value: "ISSUE", multiple: true, help: "Closes an issue that you will not fix" },
    fresh: { help: "Forget this branch's earlier reviews and their issues" },
    ...JOBS_OPTION,
    ...AGENT_OPTIONS,
  },
  examples: ["team review", "team review --base HEAD~3", 'team review --role @security --note "Mind the tokens"'],
  async run({ flags, team: open }) {
    const [team, { review }, { reviewOutput }, { showProgress }] = await Promise.all([
      open({ interruptible: true }),
      import("../../agents/review-round.ts"),
      import("../views/review.ts"),
      import("../views/progress.ts"),
    ]);
    const { close, ...progress } = showProgress();
    const options = { ...flags, ...agentOptionsFrom(flags), reviewers: flags.role, ...progress };
    return reviewOutput(await review(team, options).finally(close));
  },
});
