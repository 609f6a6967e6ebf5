import type { Project } from "../../project/config.ts";
import { namesIn, readIfPresent } from "../../system/files.ts";
import { entriesOf, poolFolder } from "./folder.ts";
import { outputOf } from "./tools.ts";

export interface PoolReport {
  folder: string;
  /** As `du` counts them, so blocks that copies share count for each. */
  bytes: number;
  /** A file because of which the pool could not keep the latest install. */
  obstacle?: string;
}

/** Undefined if the pool is empty. */
export async function describePool(project: Project): Promise<PoolReport | undefined> {
  const folder = poolFolder(project);
  if (namesIn(folder).length === 0) return undefined;
  // It fails over a file that is taken meanwhile, and still prints the sum.
  const kilobytes = Number.parseInt((await outputOf(folder, "du", ["-sk", "."], [1])) ?? "0", 10);
  const [latest] = entriesOf(folder, ["install", "refused"]);
  return { folder, bytes: kilobytes * 1024, obstacle: latest && readIfPresent(latest) };
}
