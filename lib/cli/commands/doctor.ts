import { doctor } from "../../agents/doctor/doctor.ts";
import { say } from "../../messages/catalogue.ts";
import { indent, lines } from "../../messages/text-layout.ts";
import { defineCommand, EXIT } from "../command.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Find what stands in the way of a run, and try the project's install and checks",
  options: { fix: { help: "Repair what can be repaired. No work is ever deleted" } },
  examples: ["team doctor", "team doctor --fix"],
  async run({ flags, team }) {
    const checkup = await doctor(await team({ interruptible: true }), flags);
    const entries = checkup.findings.map(({ summary, detail, action, fixed, advisory }) =>
      lines(
        say(fixed ? "doctor.fixed" : advisory ? "doctor.note" : "doctor.problem", { summary }),
        indent(detail),
        !fixed && indent(action),
      ),
    );
    const { healthy, lastFailure, pool } = checkup;
    const lacksHost = checkup.findings.some(({ code }) => code === "HOST_MISSING");
    const ending = lastFailure
      ? lines(
          say("doctor.lastFailure", { command: lastFailure.command, summary: lastFailure.summary }),
          indent(lastFailure.detail),
          indent(lastFailure.action),
        )
      : healthy && say(lacksHost ? "doctor.withoutHost" : "doctor.healthy");
    return {
      json: checkup,
      text: () =>
        lines(
          ...entries,
          pool && say("pool.size", { megabytes: Math.ceil(pool.bytes / 2 ** 20), folder: pool.folder }),
          pool?.obstacle && say("pool.obstacle", { path: pool.obstacle }),
          ending,
        ),
      exit: healthy ? EXIT.done : EXIT.failed,
    };
  },
});
