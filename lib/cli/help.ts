import { commands } from "../generated/commands.ts";
import { indent, table } from "../messages/text-layout.ts";
import { type Command, optionsOf } from "./command.ts";

const GROUPS: Command["group"][] = ["Set up", "Run", "Work on a task", "Decide", "Look", "Finish"];

export async function overview(): Promise<string> {
  const all = await Promise.all(Array.from(commands, async ([name, load]) => ({ name, ...(await load()).command })));
  const width = Math.max(...all.map(({ name }) => name.length));
  const groups = GROUPS.map((group) => {
    const rows = all
      .filter((command) => command.group === group)
      .map(({ name, summary }) => `${name.padEnd(width)}  ${summary}`);
    return `${group}:\n${indent(rows.join("\n"))}`;
  });
  return [
    "team runs a task graph across coding agents, and records every handoff in git.",
    "Usage: team COMMAND [ARGUMENTS] [--run ID] [--json]",
    ...groups,
    `Examples:\n${indent("team init\nteam run plan.yaml\nteam claim --help")}`,
    "Exit codes: 0 success, 1 failure or refusal, 2 bad arguments, 3 a person must act, 130 interrupted.",
  ].join("\n\n");
}

export function commandHelp(name: string, command: Command): string {
  const options = optionsOf(command);
  const rows = Object.entries(options).map(([key, { short, value, optional, multiple, help }]) => [
    `${short ? `-${short}, ` : ""}--${key}${value ? ` ${optional ? `[${value}]` : value}` : ""}${multiple ? "..." : ""}`,
    help,
  ]);
  return [
    `${command.summary}.`,
    `Usage: ${["team", name, command.arguments, "[OPTIONS]"].filter(Boolean).join(" ")}`,
    `Options:\n${indent(table(rows))}`,
    `Examples:\n${indent(command.examples.join("\n"))}`,
  ].join("\n\n");
}
