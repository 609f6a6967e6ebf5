import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Place, runGit } from "./process.ts";

/** Longer than any that a file holds by chance. */
const MARKER_SIZE = 41;
/** merge-file exits with the number of conflicts, up to 127, and with 255 on binary files. */
const ANY_EXIT = Array.from({ length: 255 }, (_, index) => index + 1);

/** A three-way merge of text in which lines that both sides add at one place are all kept. Undefined on any other conflict. */
export async function mergeText(
  place: Place,
  sides: Record<"ours" | "base" | "theirs", Buffer>,
): Promise<Buffer | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "team-merge-"));
  try {
    for (const [name, content] of Object.entries(sides)) writeFileSync(join(folder, name), content);
    const files = ["ours", "base", "theirs"].map((name) => join(folder, name));
    // Without --diff3, git keeps only once the lines that two added blocks have in common.
    const merge = (...options: string[]) =>
      runGit(place, ["merge-file", "-p", "--diff3", ...options, `--marker-size=${MARKER_SIZE}`, ...files], {
        accept: ANY_EXIT,
      });
    const { code, stdout } = await merge();
    if (code === 0) return stdout;
    const replacesLines = new RegExp(`^\\|{${MARKER_SIZE}}[^\\n]*\\n(?!={${MARKER_SIZE}})`, "m").test(
      stdout.toString("latin1"),
    );
    return code > 127 || replacesLines ? undefined : (await merge("--union")).stdout;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
