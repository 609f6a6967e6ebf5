const AT_ONCE = 128;

/** Like `Promise.all` over a map, but a long list holds the memory of only one batch of unfinished work. */
export async function mapInBatches<Item, Value>(
  items: readonly Item[],
  work: (item: Item) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  for (let start = 0; start < items.length; start += AT_ONCE) {
    // Loose objects are read without ever waiting, which would hold up timers, signals and other agents.
    if (start > 0) await new Promise(setImmediate);
    values.push(...(await Promise.all(items.slice(start, start + AT_ONCE).map(work))));
  }
  return values;
}
