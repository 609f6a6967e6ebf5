import type { Usage } from "../generated/types.ts";
import { say } from "./catalogue.ts";

/** A sign for each task state, so that none is told by colour alone. */
export const STATE_MARKS = { done: "✓", claimed: "●", ready: "○", waiting: "?", pending: "·", skipped: "–" } as const;

/** Task states, with those that most need a look first. */
export const URGENCY: (keyof typeof STATE_MARKS)[] = ["waiting", "claimed", "ready", "pending", "done", "skipped"];

export function timeSpan(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (seconds < 60)
    return say("span.seconds", { seconds: ms < 10_000 ? Math.max(0, Math.round(ms / 100) / 10) : seconds });
  if (minutes < 60) return say("span.minutes", { minutes, seconds: seconds % 60 });
  return say("span.hours", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** How long ago, in one unit. */
export function ageOf(time: string, now = Date.now()): string {
  const seconds = Math.max(0, Math.floor((now - Date.parse(time)) / 1000));
  if (seconds < 60) return say("span.seconds", { seconds });
  if (seconds < 7200) return say("age.minutes", { count: Math.floor(seconds / 60) });
  if (seconds < 172_800) return say("age.hours", { count: Math.floor(seconds / 3600) });
  return say("age.days", { count: Math.floor(seconds / 86_400) });
}

/** The figures that a host reported: time, tokens, cost. */
export function usageFigures({ ms, inputTokens, outputTokens = 0, costUsd }: Usage = {}): string[] {
  return [
    ms !== undefined && timeSpan(ms),
    inputTokens !== undefined && say("status.tokens", { input: inputTokens, output: outputTokens }),
    costUsd !== undefined && `$${costUsd.toFixed(2)}`,
  ].filter((figure) => figure !== false);
}

/** A skipped task leaves nothing to do either. */
export function countDone(tasks: readonly { state: string }[]): number {
  return tasks.filter(({ state }) => state === "done" || state === "skipped").length;
}
