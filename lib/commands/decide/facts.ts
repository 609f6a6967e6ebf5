import type { Fact, Question } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";

/** `--fact NAME=VALUE`, where true, false and numbers keep their type. */
export function parseFacts(
  pairs: string[] | undefined,
  usageError: (message: string) => never,
): Record<string, Fact> | undefined {
  const entries = pairs?.map((pair): [string, Fact] => {
    const [, name, text = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? usageError(say("usage.fact", { value: pair }));
    const isNumber = text !== "" && String(Number(text)) === text && Number.isFinite(Number(text));
    return [
      name as string,
      /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : isNumber ? Number(text) : text,
    ];
  });
  return entries && Object.fromEntries(entries);
}

const YES_OR_NO: [RegExp, boolean][] = [
  [/^(y|yes|是|对)$/i, true],
  [/^(n|no|否|不|不是)$/i, false],
];

/** Takes "yes" and "no" for true and false, where the question is about one of those. */
export function asExpected(facts: Record<string, Fact>, question?: Question): Record<string, Fact> {
  const { fact = "", values } = question ?? {};
  const meant = values?.[0] === true && YES_OR_NO.find(([pattern]) => pattern.test(String(facts[fact]).trim()));
  return meant ? { ...facts, [fact]: meant[1] } : facts;
}
