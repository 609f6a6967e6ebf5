import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RunSummary } from "../../commands/show/board.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Update } from "../feed.ts";
import { linkTo, NEW_GOAL } from "./navigation.ts";
import { say } from "./say.ts";

export const needsPerson = ({ asks, state }: RunSummary): boolean => asks || state === "complete";

/** What needs a person, each under a key that changes with the need. */
function needsIn({ runs, drafting }: Update): Map<string, { lines: (string | undefined)[]; link: string }> {
  const needs: ReturnType<typeof needsIn> = new Map();
  for (const { run, goal, state, waitsFor } of runs.filter(needsPerson)) {
    const need = state === "complete" ? say("ui.toLand") : waitsFor;
    needs.set(`${run} ${state} ${need}`, { lines: [goal, need], link: linkTo(run) });
  }
  const { goal = "", prompt } = drafting ?? {};
  if (prompt)
    needs.set(prompt.id, { lines: [oneLine(goal, 200), say(`goal.ask.${prompt.kind}`)], link: linkTo(NEW_GOAL) });
  return needs;
}

/** Notifies of each new need. Returns how to ask for the permission, while that is open. */
export function useNotifications(project: string, update?: Update): (() => void) | undefined {
  // Some browsers have no notifications.
  const [permission, setPermission] = useState(globalThis.Notification?.permission);
  const known = useRef<Set<string>>(undefined);
  // A hidden tab draws no frames, and plain effects wait for one.
  useLayoutEffect(() => {
    if (!update) return;
    const [before, needs] = [known.current, needsIn(update)];
    known.current = new Set(needs.keys());
    if (!before || permission !== "granted" || document.hasFocus()) return;
    for (const [tag, { lines, link }] of needs) {
      if (before.has(tag)) continue;
      // Several tabs make one notification, as they give it one tag.
      new Notification(say("notify.title", { project }), { body: lines.join("\n"), tag }).onclick = () => {
        focus();
        location.assign(link);
      };
    }
  }, [update]);
  return permission === "default" ? () => void Notification.requestPermission().then(setPermission) : undefined;
}
