import { log } from "../../commands/show/log.ts";
import { say } from "../../messages/catalogue.ts";
import { table } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Look",
  summary: "List a run's events, oldest first",
  options: {
    task: { value: "TASK", multiple: true, help: "Only the events of this task" },
    role: { value: "ROLE", multiple: true, help: "Only the events of this role" },
    event: { value: "EVENT", multiple: true, help: "Only this kind of event, such as handoff or approve" },
    path: { value: "PATH", multiple: true, help: "Only events that change this file, folder or glob" },
  },
  examples: ["team log", "team log --role reviewer --event handoff", "team log --path lib/app.js"],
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
    return { json: found, text: () => table(rows) || say("log.none") };
  },
});
