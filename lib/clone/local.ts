import { join } from "node:path";
import type { Repository } from "../git/repository.ts";

export function localPath({ commonDir }: Repository, ...segments: string[]): string {
  return join(commonDir, "team", ...segments);
}
