// A lock file is made from its manifests, so whoever changes one of those changes the lock file too.

import type { RunHeader } from "../generated/types.ts";
import { matchesAny } from "./globs.ts";
import { hasRule } from "./rules.ts";

export type LockFile = NonNullable<RunHeader["lockFiles"]>[number];

export function lockFilesOf(header: RunHeader): LockFile[] {
  return hasRule(header, "lockFilesFollow") ? (header.lockFiles ?? []) : [];
}

/** The lock files that have a manifest among these paths. */
export function lockFilesFor(header: RunHeader, paths: readonly string[]): LockFile[] {
  return lockFilesOf(header).filter(({ manifests }) => paths.some((path) => matchesAny(manifests, path)));
}
