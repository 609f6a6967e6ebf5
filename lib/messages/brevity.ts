// A refusal goes into prompts, records, commit messages and terminals, so its size must not grow with its cause.

import { say } from "./catalogue.ts";
import type { Problem } from "./problem.ts";

const MOST_ITEMS = 20;
/** Problems of one kind that are all shown: those about a path, and others, such as the faults in a plan. */
const MOST_PATHS = 20;
const MOST_OTHERS = 50;
/** Past that, how many examples and folders are named. */
const EXAMPLES = 5;
const MOST_TEXT = 24_000;

/** A message's values, with each long list cut short. */
export function briefValues<Values extends object>(values: Values): Values {
  const brief = (value: unknown): unknown =>
    Array.isArray(value) && value.length > MOST_ITEMS
      ? [...value.slice(0, MOST_ITEMS), say("report.more", { count: value.length - MOST_ITEMS })]
      : value;
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, brief(value)])) as Values;
}

/** Keeps the start and the end, where a command's output names its cause. */
export function briefText(text: string): string {
  if (text.length <= MOST_TEXT) return text;
  const omitted = say("brief.omitted", { count: text.length - MOST_TEXT });
  return `${text.slice(0, MOST_TEXT / 2)}\n${omitted}\n${text.slice(-MOST_TEXT / 2)}`;
}

/** Every kind of problem stays. Where one kind has too many, a few are shown and the rest counted by folder. */
export function briefProblems(problems: Problem[]): Problem[] {
  if (problems.length <= MOST_PATHS) return problems;
  const standIns = new Map<Problem, Problem[]>();
  for (const alike of groupsOf(problems, ({ code }) => code)) {
    const hasPaths = alike.every(({ path, file, at }) => path !== undefined && !file && !at);
    if (alike.length <= (hasPaths ? MOST_PATHS : MOST_OTHERS)) continue;
    const rest = alike.slice(hasPaths ? EXAMPLES : MOST_OTHERS);
    for (const each of rest) standIns.set(each, []);
    standIns.set(rest[0] as Problem, hasPaths ? countByFolder(rest.map(({ path = "" }) => path)) : [more(rest.length)]);
  }
  return problems.flatMap((each) => standIns.get(each) ?? each);
}

function groupsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return [...groups.values()];
}

function more(count: number): Problem {
  return { code: "MORE_PROBLEMS", summary: say("MORE_PROBLEMS", { count }) };
}

/** The fullest folders first, then single files, so that one stray file is not hidden behind a folder of thousands. */
function countByFolder(paths: string[]): Problem[] {
  const groups = groupsOf(paths, (path) => path.split("/", 1)[0]).sort((one, other) => other.length - one.length);
  const named = groups.slice(0, EXAMPLES).map((group): Problem => {
    const summary = say("MORE_IN_FOLDER", { count: group.length, folder: commonPlace(group) });
    return { code: "MORE_IN_FOLDER", summary };
  });
  const left = groups.slice(EXAMPLES).flat().length;
  return left > 0 ? [...named, more(left)] : named;
}

/** The deepest folder that holds all the paths, or the path itself if there is only one. */
function commonPlace([first = "", ...others]: string[]): string {
  let place = first;
  for (const path of others) {
    while (path !== place && !(place.endsWith("/") && path.startsWith(place)) && place)
      place = place.replace(/[^/]*\/?$/, "");
  }
  return place || "./";
}
