import { git, type Place } from "./process.ts";

/** The commit on the first-parent line from `since` to `tip` that last changed a line. Undefined if there is no such line. */
export async function commitOfLine(
  place: Place,
  { since, tip }: { since: string; tip: string },
  path: string,
  line: number,
): Promise<string | undefined> {
  // An empty file name clears blame.ignoreRevsFile, whose file may be missing.
  const options = ["--porcelain", "--first-parent", "--no-textconv", "--ignore-revs-file", "", `-L${line},${line}`];
  const blamed = await git(place, ["blame", ...options, `${since}..${tip}`, "--", path], { accept: [128] });
  return /^[0-9a-f]+/.exec(blamed)?.[0];
}
