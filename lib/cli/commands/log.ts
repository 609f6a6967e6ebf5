import { log } from "../../commands/show/log.ts";
import { say } from "../../messages/catalogue.ts";
import { indent, lines, table } from "../../messages/text-layout.ts";
import { oneLine, quoted } from "../../protocol/text.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Look",
  summary: "List a run's events, oldest first, or follow its agents at work",
  options: {
    task: { value: "TASK", multiple: true, help: "Only the events of this task" },
    role: { value: "ROLE", multiple: true, help: "Only the events of this role" },
    event: { value: "EVENT", multiple: true, help: "Only this kind of event, such as handoff or approve" },
    path: { value: "PATH", multiple: true, help: "Only events that change this file, folder or glob" },
    follow: { short: "f", help: "Show what the agents say and do too, and go on until the task or the run has ended" },
  },
  examples: [
    "team log",
    "team log --task TASK-api --follow",
    "team log --role reviewer --event handoff",
    "team log --path lib/app.js",
  ],
  async run({ flags, team, usageError }) {
    if (flags.follow) {
      if (flags.json || flags.role || flags.event || flags.path) usageError(say("usage.follow"));
      return (await import("../views/activity.ts")).follow(await team({ interruptible: true }), flags);
    }
    const found = await log(await team(), flags);
    const rows = found.events.map(({ commit, time, event, task, attempt, role = "", subject }) => [
      commit.slice(0, 8),
      time.slice(0, 19).replace("T", " "),
      event,
      task ? `${task}${attempt ? ` #${attempt}` : ""}` : "",
      role,
      oneLine(subject),
    ]);
    const withWords = (row: string, index: number): string => {
      const words = found.events[index]?.words;
      return lines(row, words && indent(indent(quoted(words))));
    };
    return { json: found, text: () => table(rows).split("\n").map(withWords).join("\n") || say("log.none") };
  },
});
