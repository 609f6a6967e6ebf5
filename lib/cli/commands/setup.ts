import { SETUP_HOSTS, type SetupHost } from "../../agents/hosts/built-in.ts";
import { say } from "../../messages/catalogue.ts";
import { describeProblem } from "../../messages/errors.ts";
import { block, lines, paragraphs, table } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { choiceOf } from "../options/choice.ts";

const HOSTS = Object.keys(SETUP_HOSTS) as SetupHost[];

export const command = defineCommand({
  group: "Set up",
  summary:
    "Give an agent host the Manager and review skills, the roles, the commands, the MCP server and the scope hook",
  arguments: HOSTS.join("|"),
  options: {
    remove: { help: "Take out what was added" },
    program: { value: "PATH", help: "How the host starts team. Default: the project's own copy, else team" },
    "dry-run": { help: "Only list the files that would change" },
  },
  examples: ["team setup claude", "team setup codex --dry-run", "team setup claude --remove"],
  async run({ args: [word = ""], flags, team, usageError }) {
    const host = choiceOf(word, HOSTS, usageError);
    const { remove, "dry-run": dryRun } = flags;
    const program = flags.program?.trim();
    if (program === "") usageError(say("usage.valueMissing", { option: "--program" }));
    const done = await (await import("../../agents/setup/setup.ts")).setup(await team(), {
      host,
      remove,
      program,
      dryRun,
    });
    const rows = done.changes.map(({ path, change }) => [say(`setup.${change}`), path]);
    const heading = say(dryRun ? "setup.dryRun" : remove ? "setup.undone" : "setup.done", { host });
    return {
      json: done,
      text: () =>
        paragraphs(
          block(heading, table(rows)) || say(remove ? "setup.nothing" : "setup.current", { host }),
          lines(...done.notes.map(describeProblem)),
          rows.length > 0 && !dryRun && lines(say("setup.commit"), !remove && say(`setup.next.${host}`)),
        ),
    };
  },
});
