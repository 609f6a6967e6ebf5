import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { isAncestor } from "../git/commits.ts";
import { isShallow, type Repository } from "../git/repository.ts";
import { problem } from "../messages/errors.ts";
import { readJson, replaceFile } from "../system/files.ts";
import { historyOf } from "./history.ts";
import { projectIn } from "./project-identity.ts";
import { type Checkpoint, type Replayed, replayRun } from "./replay.ts";
import { violation } from "./violation.ts";

/** Replays a run in a repository, and requires that it began in this one. */
export async function replayHere(repo: Repository, run: string, tip: string, known?: Checkpoint): Promise<Replayed> {
  const replayed = await replayRun(historyOf(repo), run, tip, known);
  if (known || isShallow(repo)) return replayed;
  const { rootCommit } = await projectIn(repo.objects, replayed.tree);
  if (!rootCommit || (await isAncestor(repo, String(rootCommit), tip))) return replayed;
  const { base, project } = replayed.run.header;
  throw violation({ run, commit: base.commit }, problem("OTHER_PROJECT", { project }));
}

/**
 * Throws unless every commit of a run, up to `tip`, is an event that the rules allow.
 * `incremental` skips what this repository has verified before, which suits a check after each fetch or push.
 * Without `remember`, the next such check does not go on from this tip.
 */
export async function requireVerified(
  { repo }: Pick<Team, "repo">,
  run: string,
  tip: string,
  { incremental = false, remember = true } = {},
): Promise<void> {
  const file = localPath(repo, "verified", run);
  const known = incremental ? readJson<Checkpoint>(file) : undefined;
  if (known?.tip === tip) return;
  const { used } = await replayHere(repo, run, tip, known);
  if (incremental && remember) replaceFile(file, JSON.stringify({ tip, used } satisfies Checkpoint));
}
