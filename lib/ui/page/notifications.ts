import { useEffect, useRef, useState } from "preact/hooks";
import type { RunSummary } from "../../commands/show/board.ts";
import { linkTo } from "./navigation.ts";
import { say } from "./say.ts";

export const needsPerson = ({ asks, state }: RunSummary): boolean => asks || state === "complete";

/** Notifies of each run that comes to need a person. Returns how to ask for the permission, while that is open. */
export function useNotifications(project: string, runs: RunSummary[] | undefined): (() => void) | undefined {
  // Browsers on phones have no notifications.
  const [permission, setPermission] = useState(globalThis.Notification?.permission);
  const known = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!runs) return;
    const waiting = new Map(
      runs.filter(needsPerson).map((each) => [`${each.run} ${each.state} ${each.waitsFor}`, each]),
    );
    for (const [key, { run, goal, state, waitsFor }] of waiting) {
      if (!known.current || known.current.has(key) || permission !== "granted" || document.hasFocus()) continue;
      const body = [goal, state === "complete" ? say("ui.toLand") : waitsFor].filter(Boolean).join("\n");
      // Several tabs make one notification, as they give it one tag.
      new Notification(say("notify.title", { project }), { body, tag: key }).onclick = () => {
        focus();
        location.assign(linkTo(run));
      };
    }
    known.current = new Set(waiting.keys());
  }, [runs]);
  return permission === "default" ? () => void Notification.requestPermission().then(setPermission) : undefined;
}
