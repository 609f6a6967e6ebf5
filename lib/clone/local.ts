import type { Repository } from "../git/repository.ts";

/** Not by `path.join`, which is slow enough to show in a clone with hundreds of runs. */
export function localPath({ commonDir }: Repository, ...segments: string[]): string {
  return [commonDir, "team", ...segments].join("/");
}
