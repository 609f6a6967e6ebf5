// The session of each task's last agent, so that the attempt after a pause can go on in it.

import { rmSync } from "node:fs";
import type { Repository } from "../git/repository.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { readJson, replaceFile } from "../system/files.ts";
import { localPath } from "./local.ts";

export interface TaskSession extends AttemptId {
  host: string;
  session: string;
}

const pathOf = (repo: Repository, run: string, task: string): string =>
  localPath(repo, "runs", run, "sessions", `${task}.json`);

export function noteTaskSession(repo: Repository, run: string, noted: TaskSession): void {
  replaceFile(pathOf(repo, run, noted.task), JSON.stringify(noted), 0o600);
}

export function lastTaskSession(repo: Repository, run: string, task: string): TaskSession | undefined {
  return readJson(pathOf(repo, run, task));
}

export function forgetTaskSession(repo: Repository, run: string, task: string): void {
  rmSync(pathOf(repo, run, task), { force: true });
}
