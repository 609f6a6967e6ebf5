import { closest, distance } from "fastest-levenshtein";
import { say } from "../messages/catalogue.ts";

/** " Did you mean ...?" when one of the choices is a likely slip away, else nothing. */
export function suggestion(typed: string, choices: readonly string[]): string {
  if (choices.length === 0) return "";
  const lower = choices.map((choice) => choice.toLowerCase());
  const nearest = closest(typed.toLowerCase(), lower);
  const isClose = distance(typed.toLowerCase(), nearest) <= Math.max(2, typed.length / 3);
  return isClose ? say("didYouMean", { name: choices[lower.indexOf(nearest)] as string }) : "";
}
