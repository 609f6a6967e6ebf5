import { say } from "../messages/catalogue.ts";
import type { Started, StartOptions } from "../runs/start.ts";
import type { Flags, Options } from "./command.ts";
import { lines } from "./layout.ts";

const MOST_NAMED = 10;

export const START_OPTIONS = {
  "include-dirty": { help: "Take uncommitted changes to the plan's inputs into the run" },
} as const satisfies Options;

export function startOptionsFrom(flags: Flags<typeof START_OPTIONS>): Omit<StartOptions, "plan"> {
  return { includeDirty: flags["include-dirty"] };
}

export function startNote({ run, created, dirty }: Started): string {
  const paths = dirty.length > MOST_NAMED ? [...dirty.slice(0, MOST_NAMED), "…"] : dirty;
  return lines(
    say(created ? "start.created" : "start.continued", { run }),
    dirty.length > 0 && say("start.dirty", { paths }),
  );
}
