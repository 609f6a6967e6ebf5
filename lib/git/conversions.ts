// Git converts files as it adds them, by today's .gitattributes. A file that was committed before a rule for line
// ends or LFS then looks changed, though nobody has touched it, and no git command can make it look unchanged.

import { createReadStream, lstatSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../system/files.ts";
import type { ObjectReader } from "./objects.ts";
import type { Difference } from "./trees.ts";

/** The id that a plain file would have if git took its bytes as they are. */
async function rawId(path: string, like: string): Promise<string | undefined> {
  const stats = ifPresent(() => lstatSync(path));
  if (!stats?.isFile()) return undefined;
  const hash = process.getBuiltinModule("node:crypto").createHash(like.length === 40 ? "sha1" : "sha256");
  hash.update(`blob ${stats.size}\0`);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

async function isOnlyConverted(
  objects: ObjectReader,
  top: string,
  { path, before, after }: Difference,
): Promise<boolean> {
  if (!before || !after || before.mode !== after.mode) return false;
  const onDisk = await rawId(join(top, path), before.oid);
  if (onDisk === before.oid) return true;
  if (!onDisk || onDisk === after.oid) return false;
  // A file with mixed line ends is converted by the checkout too, so the disk matches neither side.
  const [older, newer] = await Promise.all([objects.read(before.oid), objects.read(after.oid)]);
  return older.includes("\r\n") && older.toString("latin1").replaceAll("\r\n", "\n") === newer.toString("latin1");
}

/** Leaves out what only git's conversion made, among differences from a commit to the files under `top`. */
export async function withoutConversions(
  objects: ObjectReader,
  top: string,
  differences: Difference[],
): Promise<Difference[]> {
  // Work that changes the rules means to convert the files.
  if (differences.some(({ path }) => /(^|\/)\.gitattributes$/.test(path))) return differences;
  const real: Difference[] = [];
  for (const difference of differences) if (!(await isOnlyConverted(objects, top, difference))) real.push(difference);
  return real;
}
