/** A stretch without an agent at work may take this share of the time with one. */
const LONGEST_IDLE_SHARE = 0.15;

type Interval = [from: number, to: number];

export interface TimeScale {
  /** From 0 to 1. */
  place(time: number): number;
  timeAt(place: number): number;
  /** The stretches that are drawn shorter than they were. */
  cuts: Interval[];
}

/** Shortens idle stretches, or a gate left overnight would squeeze all work into a line. */
export function timeScale(busy: readonly Interval[], [start, end]: Interval): TimeScale {
  const idle: Interval[] = [];
  let reached = start;
  for (const [from, to] of [...busy.toSorted(([one], [other]) => one - other), [end, end] as Interval]) {
    if (from > reached) idle.push([reached, from]);
    reached = Math.max(reached, to);
  }
  const lengthOf = (intervals: Interval[]): number => intervals.reduce((sum, [from, to]) => sum + to - from, 0);
  const longest = Math.max(1000, (end - start - lengthOf(idle)) * LONGEST_IDLE_SHARE);
  const cuts = idle.filter(([from, to]) => to - from > 2 * longest);
  const total = Math.max(1, end - start - lengthOf(cuts) + cuts.length * longest);
  const saved = (time: number): number =>
    cuts.reduce((sum, [from, to]) => sum + Math.max(0, Math.min(time, to) - from) * (1 - longest / (to - from)), 0);
  return {
    cuts,
    place: (time) => (time - start - saved(time)) / total,
    timeAt(place) {
      let time = start + place * total;
      for (const [from, to] of cuts) {
        if (time <= from + longest) return time <= from ? time : from + ((time - from) * (to - from)) / longest;
        time += to - from - longest;
      }
      return time;
    },
  };
}
