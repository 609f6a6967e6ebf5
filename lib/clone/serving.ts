import { existsSync } from "node:fs";
import type { Run } from "../protocol/graph.ts";
import { replaceFile } from "../system/files.ts";
import { localPath } from "./local.ts";
import type { Team } from "./team.ts";

/**
 * Whether a plan's commands may run here. Anyone who can push can write a shared run, so looking at one or
 * answering its gate is no consent: starting it, or asking for its work, is.
 */
export function serves({ repo }: Team, { run }: { run: Run }): boolean {
  return !run.header.published || existsSync(localPath(repo, "runs", run.header.id, "served"));
}

export function agreeToServe(team: Team, snapshot: { run: Run }): void {
  if (!serves(team, snapshot)) replaceFile(localPath(team.repo, "runs", snapshot.run.header.id, "served"), "");
}
