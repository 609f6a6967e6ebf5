import { doctor } from "../../agents/doctor/doctor.ts";
import { say } from "../../messages/catalogue.ts";
import { indent, lines } from "../../messages/text-layout.ts";
import { defineCommand, EXIT } from "../command.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Explain dead locks, orphaned agents and worktrees, missing hooks and missing hosts",
  options: { fix: { help: "Repair what can be repaired. No work is ever deleted" } },
  examples: ["team doctor", "team doctor --fix"],
  async run({ flags, team }) {
    const checkup = await doctor(await team(), flags);
    const entries = checkup.findings.map(({ summary, detail, action, fixed, advisory }) =>
      lines(
        say(fixed ? "doctor.fixed" : advisory ? "doctor.note" : "doctor.problem", { summary }),
        indent(detail),
        !fixed && indent(action),
      ),
    );
    return {
      json: checkup,
      text: () => lines(...entries, checkup.healthy && say("doctor.healthy")),
      exit: checkup.healthy ? EXIT.done : EXIT.failed,
    };
  },
});
