import { chmodSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { problem, TeamError } from "../../messages/errors.ts";
import { isWithin } from "../../protocol/globs.ts";
import { ifPresent, removeIfEmpty, replaceFile } from "../../system/files.ts";
import { realDestination } from "../../system/places.ts";

const BOM = "\ufeff";

export interface FileChange {
  path: string;
  change: "created" | "updated" | "removed";
}

interface PendingFile {
  path: string;
  before?: string;
  after?: string;
}

export function lineEndOf(text = ""): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** Changes to a checkout's files, held back until all are known to be possible. Links are written through. */
export class PendingEdits {
  readonly #root: string;
  readonly #files = new Map<string, PendingFile>();

  constructor(root: string) {
    this.#root = realpathSync.native(root);
  }

  /** The same for any two paths that links make one file. */
  placeOf(path: string): string {
    return realDestination(join(this.#root, path));
  }

  /** Without its byte order mark, which `write` puts back. */
  read(path: string): string | undefined {
    return this.#open(path).after?.replace(/^\ufeff/, "");
  }

  /** Undefined deletes. */
  write(path: string, text: string | undefined): void {
    const file = this.#open(path);
    file.after = text !== undefined && file.before?.startsWith(BOM) ? BOM + text : text;
  }

  /** The files that differ, in the order in which they were first read. */
  changes(): FileChange[] {
    return this.#changed().map(([place, { before, after }]) => ({
      path: relative(this.#root, place),
      change: before === undefined ? "created" : after === undefined ? "removed" : "updated",
    }));
  }

  apply({ backwards }: { backwards?: boolean }): void {
    const changed = this.#changed();
    for (const [place, { after }] of backwards ? changed.reverse() : changed) {
      const mode = ifPresent(() => statSync(place))?.mode;
      if (after === undefined) this.#remove(place);
      else replaceFile(place, after, mode);
      // The umask has had its say on the new file.
      if (after !== undefined && mode !== undefined) chmodSync(place, mode);
    }
  }

  #changed(): [string, PendingFile][] {
    const changed = [...this.#files].filter(([, { before, after }]) => before !== after);
    for (const [place, { path }] of changed) {
      if (!isWithin(place, this.#root)) throw new TeamError("SETUP_OUTSIDE", { file: path, target: place });
    }
    return changed;
  }

  #remove(place: string): void {
    rmSync(place);
    for (let folder = dirname(place); folder !== this.#root; folder = dirname(folder)) removeIfEmpty(folder);
  }

  #open(path: string): PendingFile {
    const place = this.placeOf(path);
    const known = this.#files.get(place);
    if (known) return known;
    const bytes = ifPresent(() => readFileSync(place));
    const text = bytes?.toString();
    // Written back, other bytes would be lost.
    if (bytes && !bytes.equals(Buffer.from(text ?? "")))
      throw new TeamError(
        "SETTINGS_UNREADABLE",
        { file: path },
        { problems: [{ ...problem("NOT_UTF8"), file: path }] },
      );
    const file = { path, before: text, after: text };
    this.#files.set(place, file);
    return file;
  }
}
