import type { RunHeader } from "../generated/types.ts";
import type { Problem } from "../messages/errors.ts";
import { problem } from "../messages/errors.ts";
import { isWithin } from "./globs.ts";
import { hasRule } from "./rules.ts";
import { CONFIGURATION_1 } from "./rules-1.ts";
import { folded } from "./text.ts";
/**
 * The files that decide what hooks, hosts and agents do, in lower case. A task must name one to change it.
 * Each new run freezes this list, so adding to it changes nothing for the runs that exist.
 */
export const CONFIGURATION = [
  ...CONFIGURATION_1,
  ...[".workbuddy/", ".codebuddy/", ".qwen/", "codebuddy.md", "qwen.md"],
  ...[".augment/", ".factory/", ".goose/", ".goosehints", ".kimi/", ".qoder/", ".vibe/"],
];

const compiled = new WeakMap<readonly string[], RegExp>();

function expressionOf(pattern: string): string {
  const names = pattern
    .replace(/^\/|\/$/g, "")
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("?", "[^/]")
    .replaceAll("*", "[^/]*");
  return `${pattern.startsWith("/") ? "^" : "(^|/)"}${names}${pattern.endsWith("/") ? "(/|$)" : "$"}`;
}

/** Takes a run's header or, outside any run, today's list. */
export function isConfiguration(
  { configuration = CONFIGURATION_1, guarded = [] }: Pick<RunHeader, "configuration" | "guarded">,
  path: string,
): boolean {
  const form = compiled.get(configuration) ?? new RegExp(configuration.map(expressionOf).join("|"));
  compiled.set(configuration, form);
  const name = folded(path);
  return form.test(name) || guarded.some((folder) => isWithin(name, folded(folder)));
}

/** A run may guard more than rules 1 did, never less. */
export function configurationProblems(header: RunHeader): Problem[] {
  const { configuration } = header;
  const isSound = hasRule(header, "frozenConfiguration")
    ? CONFIGURATION_1.every((pattern) => configuration?.includes(pattern))
    : configuration === undefined;
  return isSound ? [] : [problem("CONFIGURATION_UNGUARDED")];
}
