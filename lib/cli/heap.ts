const LARGE_HEAP = 40 * 1024 * 1024;
const EVERY_MS = 20;

/**
 * V8 lets a heap grow to four times its live data before it collects. For a run of many thousand files, collecting
 * sooner halves the memory. Small runs are left alone, since a changed flag makes V8 refuse our bytecode.
 */
export function keepHeapSmall(): void {
  const timer = setInterval(() => {
    if (process.memoryUsage().heapUsed < LARGE_HEAP) return;
    process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=10");
    clearInterval(timer);
  }, EVERY_MS).unref();
}
