import type { Choices, Part } from "../../generated/types.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { cleanPath, shapeOf } from "../../protocol/globs.ts";
import { shapesCollide } from "../../protocol/scope.ts";
import { folded } from "../../protocol/text.ts";
import type { Workflow } from "./workflow.ts";

const PART = /^([^:=]+):([\p{L}\p{N}][\p{L}\p{N}_-]*)(?:=(.*\S.*))?$/su;

/** A step's options, as a person types them. */
export interface ChoiceOptions {
  traits?: string[];
  /** `KIND:NAME` or `KIND:NAME=GLOB`. Naming a part again adds a path to it. */
  parts?: string[];
  /** Roles to bring in. */
  with?: string[];
  checks?: string[];
}

export const labelOf = ({ kind, name }: Part): string => `${kind}:${name}`;

/** `--trait a,b` means what `--trait a --trait b` does, in any letter case. */
export function namesAmong(typed: string[] = [], known: string[]): string[] {
  const names = typed.flatMap((each) => each.split(/[,，]/)).flatMap((each) => each.trim() || []);
  return [...new Set(names.map((name) => known.find((each) => folded(each) === folded(name)) ?? name))];
}

/** Lays options over the choices of a run's earlier steps. Parts replace those of their kind. */
export function choose(workflow: Workflow, options: ChoiceOptions, earlier: Choices = {}): [Choices, Problem[]] {
  const [known, kinds] = [Object.keys(workflow.traits ?? {}), Object.keys(workflow.parts ?? {})];
  const traits = namesAmong(options.traits, known);
  const problems = traits
    .filter((name) => !known.includes(name))
    .map((name) => problem("TRAIT_UNKNOWN", { name, known }));
  const given = new Map<string, Part>();
  for (const text of options.parts ?? []) {
    const [, typed = "", name = "", path] = PART.exec(text.trim()) ?? [];
    const kind = kinds.find((each) => folded(each) === folded(typed));
    if (!kind) {
      problems.push(problem("PART_FORM", { part: text, known: kinds }));
      continue;
    }
    const key = folded(`${kind}:${name}`);
    const part = given.get(key) ?? { kind, name, paths: [] };
    if (path) part.paths.push(cleanPath(path.trim()));
    given.set(key, part);
  }
  const named = [...given.values()];
  const parts = [...(earlier.parts ?? []).filter(({ kind }) => !named.some((part) => part.kind === kind)), ...named];
  const choices = {
    traits: [...new Set([...(earlier.traits ?? []), ...traits])],
    parts,
    checks: [...new Set([...(earlier.checks ?? []), ...(options.checks ?? [])])],
  };
  return [choices, [...problems, ...overlaps(parts)]];
}

/** Parts are there to be worked on at once, which overlapping scopes would quietly prevent. */
function overlaps(parts: Part[]): Problem[] {
  const shapes = parts.map(({ paths }) => paths.filter((path) => !path.startsWith("!")).map(shapeOf));
  return parts.flatMap((one, index) =>
    parts
      .slice(0, index)
      .filter((_other, before) => shapesCollide(shapes[index] ?? [], shapes[before] ?? []))
      .map((other) => problem("PARTS_OVERLAP", { one: labelOf(other), other: labelOf(one) })),
  );
}
