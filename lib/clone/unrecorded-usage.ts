// What agents have used beyond the record. An attempt that rework or a cancellation stops ends in no event of its own.
import type { Usage } from "../generated/types.ts";
import type { Repository } from "../git/repository.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { addUsage, type RunState } from "../protocol/state.ts";
import { namesIn, readJson, replaceFile } from "../system/files.ts";
import { hasBegun, readAttempt } from "./attempts.ts";
import { localPath } from "./local.ts";

const folderOf = (repo: Repository, run: string, ...names: string[]): string =>
  localPath(repo, "runs", run, "usage", ...names);

export function noteUnrecordedUsage(repo: Repository, run: string, { task, attempt }: AttemptId, usage?: Usage): void {
  if (usage) replaceFile(folderOf(repo, run, `${task}.${attempt}.json`), JSON.stringify(usage));
}

export function unrecordedUsage(repo: Repository, run: string, { task, attempt }: AttemptId): Usage | undefined {
  return readJson(folderOf(repo, run, `${task}.${attempt}.json`));
}

/** What a run has recorded, with what this clone's open and stopped attempts have used. */
export function usageOfRun(repo: Repository, { run, tasks }: RunState): Usage | undefined {
  const usages: (Usage | undefined)[] = [];
  tasks.forEach(({ usage, open }) => {
    const local = open?.tokenHash ? readAttempt(repo, run, open.handoff) : undefined;
    usages.push(hasBegun(local) ? addUsage(usage, local.usage) : usage);
  });
  for (const name of namesIn(folderOf(repo, run)))
    if (name.endsWith(".json")) usages.push(readJson(folderOf(repo, run, name)));
  return addUsage(...usages);
}
