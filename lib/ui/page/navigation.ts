import { useEffect, useState } from "preact/hooks";

export const ROLES = "roles";
export const NEW_GOAL = "new";
export const REVIEW = "review";

/** `#/RUN/TASK/ATTEMPT`, `#/RUN/review/GATE`, `#/RUN/review`, `#/new` or `#/roles`. */
export interface Place {
  run?: string;
  task?: string;
  attempt?: number;
  /** The review screen, of the gate `task` or of the whole run. */
  isReview?: boolean;
}

export function linkTo(...parts: (string | number)[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  // Unlike decodeURIComponent, this takes a link that was cut short.
  const [, run, task, attempt] = new URLSearchParams(`=${hash}`).get("")?.split("/") ?? [];
  if (task === REVIEW) return { run, task: attempt || undefined, isReview: true };
  return { run: run || undefined, task: task || undefined, attempt: Number(attempt) || undefined };
}

const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowRight: [1, 0],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowUp: [0, -1],
};

/** A chart is one tab stop, however many links it has. The arrow keys go to the nearest in their direction. */
export function moveByArrows(event: KeyboardEvent): void {
  const direction = DIRECTIONS[event.key];
  if (!direction || event.altKey || event.metaKey) return;
  event.preventDefault();
  const origin = (event.target as HTMLElement).getBoundingClientRect();
  let best: { link?: HTMLElement; distance: number } = { distance: Number.POSITIVE_INFINITY };
  for (const link of (event.currentTarget as HTMLElement).querySelectorAll("a")) {
    const { x, y } = link.getBoundingClientRect();
    const ahead = (x - origin.x) * direction[0] + (y - origin.y) * direction[1];
    const aside = Math.abs((x - origin.x) * direction[1] + (y - origin.y) * direction[0]);
    const distance = ahead + aside * (direction[0] ? 4 : 0.5);
    if (ahead > 0 && distance < best.distance) best = { link, distance };
  }
  best.link?.focus();
}
