const CONFLICT = Symbol("conflict");

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const same = (one: unknown, other: unknown): boolean =>
  process.getBuiltinModule("node:util").isDeepStrictEqual(one, other);
const byName = (one: string, other: string): number => one.localeCompare(other, "en");
const isSorted = (keys: string[]): boolean =>
  keys.every((key, index) => index === 0 || byName(keys[index - 1] as string, key) < 0);

/**
 * Merges JSON by key, since two new dependencies in a manifest are neighbouring lines that conflict as text.
 * `asText` is kept if it means the same. Undefined if both sides changed one value. Throws on text that is not JSON.
 */
export function mergeJson(base: string, ours: string, theirs: string, asText?: string): string | undefined {
  const merged = mergeValues(JSON.parse(base || "{}"), JSON.parse(ours), JSON.parse(theirs));
  if (merged === CONFLICT) return undefined;
  const written =
    JSON.stringify(merged, null, /^[ \t]+/m.exec(ours)?.[0]) + (/\s*$/.exec(ours)?.[0] ?? "").replaceAll("\r", "");
  const squeezed = (text: string): string => text.replace(/\s+/g, "");
  if (asText !== undefined && squeezed(asText) === squeezed(written)) return asText;
  return ours.includes("\r\n") ? written.replaceAll("\n", "\r\n") : written;
}

function mergeValues(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (same(ours, theirs) || same(base, theirs)) return ours;
  if (same(base, ours)) return theirs;
  if (!isObject(ours) || !isObject(theirs)) return CONFLICT;
  const [earlier, mine, others] = [isObject(base) ? base : {}, ours, theirs].map(
    (value) => new Map(Object.entries(value)),
  );
  const keys = [...new Set([...Object.keys(theirs), ...Object.keys(ours)])];
  // Package managers keep these in order.
  if (isSorted(Object.keys(ours)) && isSorted(Object.keys(theirs))) keys.sort(byName);
  const entries = keys.map((key) => [key, mergeValues(earlier?.get(key), mine?.get(key), others?.get(key))] as const);
  return entries.some(([, value]) => value === CONFLICT)
    ? CONFLICT
    : Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
