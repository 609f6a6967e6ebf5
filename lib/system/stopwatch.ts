const TICK_MS = 100;
/** A longer pause between two ticks means that this process was suspended, or that the machine slept. */
const LONGEST_TICK_MS = 500;

export interface Stopwatch {
  /** In milliseconds. */
  elapsed(): number;
  stop(): void;
}

/**
 * Counts the time in which this process was awake. While it is suspended nobody reads an agent's output
 * or sees it end, so that time cannot be held against the agent. Nor does it count while `isPaused` says so.
 */
export function stopwatch(onTick?: (elapsed: number) => void, isPaused?: () => boolean): Stopwatch {
  let counted = 0;
  let last = Date.now();
  const elapsed = (): number =>
    counted + (isPaused?.() ? 0 : Math.min(Math.max(Date.now() - last, 0), LONGEST_TICK_MS));
  const timer = setInterval(() => {
    counted = elapsed();
    last = Date.now();
    // After a pause, timers run before the news that a child has ended.
    if (onTick) setImmediate(onTick, counted);
  }, TICK_MS).unref();
  return { elapsed, stop: () => clearInterval(timer) };
}
