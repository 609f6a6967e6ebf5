import type { Team } from "../../clone/team.ts";
import { commands } from "../../generated/commands.ts";
import { TeamError } from "../../messages/errors.ts";
import { oneLine } from "../../protocol/text.ts";
import { optionsOf } from "../command.ts";

const HELP_LENGTH = 60;

export interface Candidate {
  value: string;
  help?: string;
}

interface Context {
  /** What is typed of the value so far. */
  typed: string;
  run?: string;
  team(): Promise<Team>;
}

/** What could stand for the last of the words after `team`. All of it follows from the commands' own definitions. */
export async function complete(words: readonly string[], team: Context["team"]): Promise<Candidate[]> {
  const typed = words.at(-1) ?? "";
  const found = await candidatesFor(words.slice(0, -1), typed, team).catch((error) => {
    // Outside a repository, or with no run, there is simply nothing to offer.
    if (error instanceof TeamError) return [];
    throw error;
  });
  const offered = found.filter(({ value }) => value.startsWith(typed));
  return [
    ...new Map(offered.map(({ value, help = "" }) => [value, { value, help: oneLine(help, HELP_LENGTH) }])).values(),
  ];
}

async function candidatesFor(before: readonly string[], typed: string, team: Context["team"]): Promise<Candidate[]> {
  const position = before.findIndex((word, index) => !word.startsWith("-") && before[index - 1] !== "--run");
  const name = before[position];
  const command = (await commands.get(name ?? "")?.())?.command;
  const options = optionsOf(command);
  const kindOf = (word = ""): string | undefined => {
    const [key, spec] =
      Object.entries(options).find(([long, { short }]) => [`--${long}`, `-${short}`].includes(word)) ?? [];
    return key === "run" ? "RUN" : key === "host" ? "HOST" : spec?.value;
  };
  const run = before
    .flatMap((word, index) => (before[index - 1] === "--run" ? word : (/^--run=(.+)/.exec(word)?.[1] ?? [])))
    .at(-1);
  const context = { typed, run, team };

  const [, option, value = ""] = /^(--[\w-]+)=(.*)/s.exec(typed) ?? [];
  if (option) {
    const values = await valuesOf(kindOf(option), { ...context, typed: value });
    return values.map((each) => ({ ...each, value: `${option}=${each.value}` }));
  }
  if (typed.startsWith("-")) return Object.entries(options).map(([key, { help }]) => ({ value: `--${key}`, help }));
  if (kindOf(before.at(-1))) return valuesOf(kindOf(before.at(-1)), context);
  if (name === undefined || name === "help") return commandNames(typed);
  const given = before.filter((word, index) => index > position && !word.startsWith("-") && !kindOf(before[index - 1]));
  const usage = command?.arguments?.match(/[^\s[\]]+/g) ?? [];
  const repeated = usage.at(-1)?.endsWith("...") ? usage.at(-1) : undefined;
  return valuesOf((usage[given.length] ?? repeated)?.replace("...", ""), context);
}

async function commandNames(typed: string): Promise<Candidate[]> {
  const matching = [...commands].filter(([name]) => name.startsWith(typed));
  const loaded = await Promise.all(matching.map(async ([value, load]) => ({ value, ...(await load()).command })));
  return loaded.filter(({ group }) => group).map(({ value, summary }) => ({ value, help: summary }));
}

/** `kind` is a value's name in the help: `TASK`, or choices such as `list|show`. */
async function valuesOf(kind: string | undefined, context: Context): Promise<Candidate[]> {
  const lists = (kind?.split("|") ?? []).map((each) =>
    /^[a-z]/.test(each) ? [{ value: each }] : (SOURCES[each]?.(context) ?? []),
  );
  return (await Promise.all(lists)).flat();
}

const SOURCES: Record<string, (context: Context) => Promise<Candidate[]>> = {
  async RUN({ team: open }) {
    const [team, { runBranches, runsInCheckout, unlandedRuns }] = await Promise.all([
      open(),
      import("../../history/run-list.ts"),
    ]);
    const goals = new Map((await unlandedRuns(team)).map(({ state, run }) => [state.run, run.plan.goal]));
    return [...(await runBranches(team)), ...runsInCheckout(team)].map((value) => ({ value, help: goals.get(value) }));
  },
  async TASK({ team, run: id }) {
    const { run } = await (await import("../../journal/selection.ts")).openRun(await team(), { run: id });
    return Array.from(run.tasks.values(), ({ id: value, goal }) => ({ value, help: goal }));
  },
  async ROLE({ team, typed }) {
    const [open, close] = typed.startsWith("@{") ? ["@{", "}"] : [typed.startsWith("@") ? "@" : "", ""];
    const { roles } = await (await import("../../commands/configure/roster.ts")).rosterOf(await team());
    return roles.flatMap(({ ref, aliases, description }) =>
      [ref, ...aliases].map((name) => ({ value: open + name + close, help: description })),
    );
  },
  async GOAL(context) {
    const [, words = "", typed] = /^(.*?)((?<![\w@])@(?:\{[^{}]*|[^\s@{]*))$/s.exec(context.typed) ?? [];
    const roles = typed ? await valuesOf("ROLE", { ...context, typed }) : [];
    // Inside a sentence, a name that is more than one word needs its braces.
    return roles
      .filter(({ value }) => !/^@[^{].*[\s/]/.test(value))
      .map((role) => ({ ...role, value: words + role.value }));
  },
  async HOST({ team }) {
    const { config } = await (await import("../../project/config.ts")).loadProject((await team()).checkout);
    const { BUILT_IN_HOSTS } = await import("../../agents/hosts/built-in.ts");
    return [...new Set([...BUILT_IN_HOSTS, ...Object.keys(config.hosts ?? {})])].map((value) => ({ value }));
  },
  async GRANT({ team }) {
    const { grants } = await (await import("../../commands/authorize/manage.ts")).listGrants(await team());
    return grants.filter(({ revoked }) => !revoked).map(({ id, granted }) => ({ value: id, help: granted.quote }));
  },
};
