import type { Fact } from "../../generated/types.ts";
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
