import { oneLine } from "../../protocol/text.ts";
import { log } from "../../runs/log.ts";
import { defineCommand } from "../command.ts";
import { table } from "../layout.ts";

export const command = defineCommand({
  group: "Look",
  summary: "List a run's events, oldest first",
  examples: ["team log"],
  async run({ flags, team }) {
    const found = await log(await team(), flags);
    const rows = found.events.map(({ commit, time, event, task, attempt, role = "", subject }) => [
      commit.slice(0, 8),
      time.slice(0, 19).replace("T", " "),
      event,
      task ? `${task}${attempt ? ` #${attempt}` : ""}` : "",
      role,
      oneLine(subject),
    ]);
    return { json: found, text: () => table(rows) };
  },
});
