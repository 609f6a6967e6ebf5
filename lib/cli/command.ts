import type { Team } from "../clone/team.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, interrupted: 130 } as const;

export interface Option {
  help: string;
  /** The name of its value in the help. Without one it is a switch. */
  value?: string;
  /** The value must be a whole number from 1, or any positive number. */
  number?: "count" | "amount";
  multiple?: true;
  /** The value may be left out, and is then empty. */
  optional?: true;
  short?: string;
}

export type Options = Record<string, Option>;

type ValueOf<Spec extends Option> = Spec extends { number: string }
  ? number
  : Spec extends { multiple: true }
    ? string[]
    : Spec extends { value: string }
      ? string
      : boolean;

export type Flags<Specs extends Options> = { [Name in keyof Specs]?: ValueOf<Specs[Name]> } & {
  run?: string;
  json?: boolean;
};

export interface Invocation<Specs extends Options> {
  args: string[];
  flags: Flags<Specs>;
  /** Opens the repository. With `interruptible`, Ctrl-C aborts its signal and no longer ends the process. */
  team(options?: { interruptible?: boolean }): Promise<Team>;
  /** Throws a usage error that points to this command's help. */
  usageError(message: string): never;
}

export interface Output {
  /** What `--json` prints. */
  json: unknown;
  /** What a person reads. Control characters in it are made harmless. */
  text(): string;
  /** Colours one line on a terminal. */
  paint?(line: string): string;
  /** Into a pipe, the text goes byte for byte. */
  verbatim?: boolean;
  exit?: number;
}

export interface Command<Specs extends Options = Options> {
  /** Its heading in `team --help`. Without one it is not listed. */
  group?: "Set up" | "Run" | "Work on a task" | "Decide" | "Look" | "Finish";
  summary: string;
  /** Such as `TASK [PATH...]`. The number of arguments is checked against it. */
  arguments?: string;
  options?: Specs;
  examples: [string, ...string[]];
  /** Undefined from a command that has written its own output. */
  run(invocation: Invocation<Specs>): Promise<Output | undefined>;
}

export const COMMON_OPTIONS = {
  run: { value: "ID", help: "Which run. Default: the worktree's, else the only unlanded one, else the latest" },
  json: { help: "Print one JSON value" },
  help: { short: "h", help: "Show this help" },
} as const satisfies Options;

export function defineCommand<const Specs extends Options = Record<never, Option>>(command: Command<Specs>): Command {
  return command as unknown as Command;
}

/** A command's own options come first, and it may describe a common one in its own words. */
export function optionsOf(command?: Command): Options {
  return { ...command?.options, ...COMMON_OPTIONS, ...command?.options };
}
