import type { Team } from "../../clone/team.ts";
import { type ActivityOptions, type AgentActivity, followActivity } from "../../commands/show/activity.ts";
import { say } from "../../messages/catalogue.ts";
import { usageFigures } from "../../messages/figures.ts";
import { lines, widthOf } from "../../messages/text-layout.ts";
import { oneLine, quoted } from "../../protocol/text.ts";
import { EXIT, type Output } from "../command.ts";
import { print, STDOUT } from "../terminal.ts";

const VERB_COLUMNS = 8;

/** Later lines of the text stand under its first, so that none can pass for a line of ours. */
function row(time: number, who: string | undefined, verb: string, text: string): string {
  const lead = [
    new Date(time).toTimeString().slice(0, 8),
    who,
    verb + " ".repeat(Math.max(0, VERB_COLUMNS - widthOf(verb))),
  ]
    .filter(Boolean)
    .join("  ");
  return `${lead} ${text.trim().replaceAll("\n", `\n${" ".repeat(widthOf(lead) + 1)}`)}`;
}

function textOf({ kind, text, usage }: AgentActivity): string {
  return kind === "usage" ? usageFigures(usage).join(", ") : text;
}

export async function follow(team: Team, options: ActivityOptions): Promise<Output> {
  const isOneTask = options.task?.length === 1;
  for await (const happening of followActivity(team, options)) {
    if ("activity" in happening) {
      const { at, task, kind } = happening.activity;
      print(STDOUT, row(at, isOneTask ? undefined : task, say(`did.${kind}`), textOf(happening.activity)));
    } else if ("event" in happening) {
      const { time, task, event, subject, words } = happening.event;
      const text = lines(oneLine(subject), words && quoted(words));
      print(STDOUT, row(Date.parse(time), isOneTask ? undefined : task, event, text));
    } else {
      const { next } = happening.standstill;
      print(STDOUT, lines(say("follow.still"), next && say("cli.next", { command: next })));
    }
  }
  return { json: {}, text: () => "", exit: team.signal?.aborted ? EXIT.interrupted : EXIT.done };
}
