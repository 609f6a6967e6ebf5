import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileFailure, hasCode } from "../messages/errors.ts";

/** Undefined where there is no such file; any other failure is an error. */
export function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EISDIR")) return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): string | undefined {
  // Most files that are looked for are absent, and an error costs more than a look.
  return ifPresent(() => statSync(path, { throwIfNoEntry: false }) && readFileSync(path, "utf8"));
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    // It may also be a mount, or lie where we may not write.
    if (!hasCode(error, "ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR", "EBUSY", "EACCES", "EPERM", "EROFS")) throw error;
  }
}

/** Also removes what is read-only, as Go's module cache is. Links are not followed. */
export function removeFolder(folder: string): void {
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM", "ENOTEMPTY")) throw error;
    makeWritable(folder);
    remove();
  }
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
  }
}

/** Readers see the old file or the new one, whenever the writer dies. */
export function replaceFile(path: string, content: string | Uint8Array, mode?: number): void {
  // Git prunes leftovers of this name from its object folders.
  const temporary = join(dirname(path), `tmp_obj_${process.pid}_${Math.random().toString(36).slice(2)}`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, content, { mode });
    renameSync(temporary, path);
  } catch (error) {
    ifPresent(() => unlinkSync(temporary));
    throw fileFailure(error);
  }
}

/** A file that ships with the package. Sources and bundles both lie two folders deep. */
export function packagePath(...segments: string[]): string {
  return join(import.meta.dirname, "..", "..", ...segments);
}

/** A JSON file that only team writes, so it needs no validation. */
export function readJson<Value>(path: string): Value | undefined {
  const text = readIfPresent(path);
  return text ? JSON.parse(text) : undefined;
}
