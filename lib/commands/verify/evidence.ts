// An evidence file is two lines of text and a git packfile of the objects that replaying one run reads.

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { RunOption, Team } from "../../clone/team.ts";
import { readCommit } from "../../git/commits.ts";
import type { ObjectReader } from "../../git/objects.ts";
import { git, runGit } from "../../git/process.ts";
import { filesUnder } from "../../git/trees.ts";
import { chooseRun } from "../../journal/selection.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { isRunId, requireKnownFormat, runFolder } from "../../protocol/paths.ts";
import { sha256 } from "../../protocol/pins.ts";
import { ifPresent, replaceFile } from "../../system/files.ts";
import type { History } from "../../verify/history.ts";
import { replayRun } from "../../verify/replay.ts";
import { checkedHistory, type Verified, type VerifiedRun } from "../../verify/report.ts";
import { verify } from "./verify.ts";

const SIGNATURE = "# team evidence";
const HEADER = /^# team evidence (\d+)\n([0-9a-f]{40}) (\S+)\n\n/;
const LONGEST_HEADER = 100;

export interface ExportOptions extends RunOption {
  /** Default: `<RUN-id>.evidence` in the current folder. */
  file?: string;
}

export interface Exported extends VerifiedRun {
  file: string;
  bytes: number;
}

/** Verifies a run, then writes all that is needed to verify it again into one file. */
export async function exportEvidence(team: Team, options: ExportOptions = {}): Promise<Exported> {
  const { repo } = team;
  const run = await chooseRun(team, options);
  const report = (await verify(team, { run })).runs.find(({ mode }) => mode === "history");
  if (!report) throw new TeamError("EVENTS_GONE", { run });
  if (report.commit.length !== 40) throw new TeamError("EVIDENCE_SHA256", { run });
  const file = resolve(team.cwd, options.file ?? `${run}.evidence`);
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (existing && !(existing.isFile() && fs.readFileSync(file).toString("latin1", 0, SIGNATURE.length) === SIGNATURE))
    throw new TeamError("FILE_IN_THE_WAY", { file, run });

  const needed = new Set<string>();
  const noted = (oid: string): string => {
    needed.add(oid);
    return oid;
  };
  const objects: ObjectReader = {
    read: (oid) => repo.objects.read(noted(oid)),
    sha256: (oid) => repo.objects.sha256(noted(oid)),
  };
  // The file needs the commits that show the answer.
  const isAncestor = async (ancestor: string, commit: string): Promise<boolean> => {
    const between = await git(repo, ["rev-list", "--ancestry-path", commit, `^${ancestor}`]);
    for (const oid of between.split("\n").filter(Boolean)) needed.add(oid);
    return between !== "" || ancestor === commit;
  };
  const { tree } = await replayRun({ objects, isAncestor }, run, report.commit);
  for (const { after } of await filesUnder(objects, tree, runFolder(run))) if (after) needed.add(after.oid);
  const input = `${[...needed].join("\n")}\n`;
  const { stdout: pack } = await runGit(repo, ["pack-objects", "--stdout", "--quiet", "--delta-base-offset"], {
    input,
  });
  const content = Buffer.concat([Buffer.from(`${SIGNATURE} 1\n${report.commit} ${run}\n\n`), pack]);
  replaceFile(file, content);
  return { ...report, file, bytes: content.length };
}

/** Replays the run in an evidence file. Needs neither a repository nor git. */
export async function verifyEvidence(file: string): Promise<Verified> {
  const content = ifPresent(() => fs.readFileSync(file));
  if (!content) throw new TeamError("FILE_MISSING", { file });
  const [header, format, tip = "", run = ""] = HEADER.exec(content.toString("latin1", 0, LONGEST_HEADER)) ?? [];
  if (!header || !isRunId(run)) throw new TeamError("NOT_EVIDENCE", { file });
  requireKnownFormat(Number(format));
  const folder = fs.mkdtempSync(join(tmpdir(), "team-evidence-"));
  try {
    const history = await openPack(folder, content.subarray(header.length), file);
    return { runs: [checkedHistory(await replayRun(history, run, tip)).report] };
  } catch (cause) {
    throw hasCode(cause, "OBJECT_MISSING") ? new TeamError("EVIDENCE_DAMAGED", { file }, { cause }) : cause;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Indexing hashes every object, so none can pass under another's id. */
async function openPack(gitdir: string, pack: Buffer, file: string): Promise<History> {
  const { indexPack, readObject } = await import("isomorphic-git");
  const damaged = (cause: unknown): never => {
    throw new TeamError("EVIDENCE_DAMAGED", { file }, { cause });
  };
  const filepath = "objects/pack/pack-evidence.pack";
  const store = { fs, gitdir, cache: {} };
  replaceFile(join(gitdir, filepath), pack);
  const held = new Set((await indexPack({ ...store, dir: gitdir, filepath }).catch(damaged)).oids);
  const read = async (oid: string): Promise<Buffer> => {
    if (!held.has(oid)) throw new TeamError("OBJECT_MISSING", { oid });
    const { object } = await readObject({ ...store, oid, format: "content" }).catch(damaged);
    return Buffer.from(object as Uint8Array);
  };
  const objects: ObjectReader = { read, sha256: async (oid) => sha256(await read(oid)) };
  return {
    objects,
    async isAncestor(ancestor, commit) {
      const reached = new Set([commit]);
      for (const oid of reached) {
        if (oid === ancestor) return true;
        if (held.has(oid)) for (const parent of (await readCommit(objects, oid)).parents) reached.add(parent);
      }
      return false;
    },
  };
}
