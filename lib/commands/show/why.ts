import type { RunOption, Team } from "../../clone/team.ts";
import type { AttemptRecord, LandedRecord, Pin } from "../../generated/types.ts";
import { pinsAt } from "../../git/changes.ts";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { entryAt, FOLDER_MODE, folderAt, textAt } from "../../git/trees.ts";
import { landedIn } from "../../history/landed-record.ts";
import { passOver, unlandedRuns } from "../../history/run-list.ts";
import { loadPastRun, readRecords, readSnapshot, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { actsIn } from "../../protocol/landed-record.ts";
import { isRunId, landedPath, RUNS_FOLDER, resultPath, runFilePath } from "../../protocol/paths.ts";
import { sameVersion } from "../../protocol/pins.ts";
import { projectPath } from "../configure/project-path.ts";

export interface WhyOptions extends RunOption {
  /** One file, from the current folder. */
  path: string;
}

/** A handoff, a review or a person's answer. */
export type Act = Pick<
  AttemptRecord,
  "run" | "task" | "attempt" | "handoff" | "role" | "host" | "by" | "endedAt" | "outcome" | "summary" | "ref"
> & {
  /** The commit that recorded it or, after a squash, landed it. */
  commit: string;
};

export interface Why extends Pin {
  /** The run whose version this explains. Absent for HEAD's. */
  run?: string;
  /** The handoff that gave the file these exact bytes. */
  written?: Act;
  /** The file's last commit, when no handoff did. */
  outside?: { commit: string; author: string; subject: string };
  /** Only verdicts and answers on these exact bytes, oldest first. */
  reviews: Act[];
  approvals: Act[];
  /** The other handoffs that changed it. */
  earlier: Act[];
  /** Unlanded runs that change it too. */
  pending: string[];
  /** The working tree differs from what this explains. */
  uncommitted: boolean;
}

/** Who wrote a file, and who reviewed and approved its bytes. Read from the records, so it survives a squash. */
export async function why(team: Team, options: WhyOptions): Promise<Why> {
  const { repo } = team;
  const { objects } = repo;
  const path = projectPath(team, options.path);
  const head = (await readHead(repo)).commit;
  const inHead = head && (await entryAt(objects, await treeOf(objects, head), path));
  const named = options.run || team.attempt ? await openRun(team, options) : undefined;
  const changers = named ? [] : (await unlandedRuns(team)).filter(({ state }) => state.files.get(path)?.changedAt);
  const subject = named ?? (inHead ? undefined : changers[0]);
  const commit = subject?.tip ?? head;
  if (!commit || (inHead && inHead.mode === FOLDER_MODE)) throw new TeamError("NO_SUCH_PATH", { path: options.path });

  const [pin] = (await pinsAt(objects, await treeOf(objects, commit), [path])) as [Pin];
  const isThis = (pins: Pin[] = []): boolean => pins.some((each) => each.path === path && sameVersion(each, pin));
  const records = await recordsAbout(team, commit, path);
  const acts = (wanted: (record: Found["record"]) => boolean | undefined): Promise<Act[]> =>
    actsOf(
      team,
      records.filter(({ record }) => wanted(record)),
    );
  const writer = records.findLast(({ record }) => isThis(record.files))?.record;
  const [written] = await acts((record) => record === writer);
  const outside = written ? undefined : await lastCommit(team, commit, path);
  if (!written && !outside) throw new TeamError("NO_SUCH_PATH", { path: options.path });
  const status = ["--literal-pathspecs", "status", "--porcelain", "--untracked-files=all", "--", path];
  return {
    ...pin,
    run: subject?.state.run,
    written,
    outside,
    reviews: await acts(({ outcome, pins }) => ["pass", "rework"].includes(outcome) && isThis(pins)),
    approvals: await acts(({ outcome, pins }) => ["approved", "rejected"].includes(outcome) && isThis(pins)),
    earlier: await acts((record) => record !== writer && record.files?.some((file) => file.path === path)),
    pending: changers.filter((each) => each !== subject).map(({ state }) => state.run),
    uncommitted: !repo.bare && (!subject || team.attempt !== undefined) && (await git(repo, status)) !== "",
  };
}

interface Found {
  snapshot: Snapshot;
  record: Omit<Act, "commit"> & Pick<AttemptRecord, "files" | "pins">;
}

/** The results of every run in a commit that has pinned or changed a path, oldest first. */
async function recordsAbout(team: Team, commit: string, path: string): Promise<Found[]> {
  const { repo } = team;
  const { objects } = repo;
  const tree = await treeOf(objects, commit);
  const folders = [...(await folderAt(objects, tree, RUNS_FOLDER)).keys()].filter(isRunId);
  const found: Found[] = [];
  for (const run of new Set([...folders, ...(await landedIn(objects, commit)).keys()])) {
    const hasFolder = folders.includes(run);
    // Most runs never name the path, and need not be parsed.
    const text = await textAt(objects, tree, hasFolder ? runFilePath(run, "state") : landedPath(run));
    if (!text?.includes(JSON.stringify(path))) continue;
    const reading = hasFolder ? readSnapshot(objects, run, commit) : loadPastRun(repo, run, commit);
    const snapshot = await reading.catch((error) => passOver(team, error));
    if (!snapshot) continue;
    const records = snapshot.record ? resultsIn(snapshot.record) : await readRecords(objects, snapshot);
    for (const record of records) found.push({ snapshot, record });
  }
  return found.sort((one, other) => Date.parse(one.record.endedAt) - Date.parse(other.record.endedAt));
}

function resultsIn(record: LandedRecord): Found["record"][] {
  const { run, pins } = record;
  return actsIn(record).map((act) => ({ ...act, run, pins: pins.filter(({ path }) => act.covers?.includes(path)) }));
}

async function actsOf({ repo }: Team, found: Found[]): Promise<Act[]> {
  const acts: Act[] = [];
  for (const { snapshot, record } of found) {
    const { run, task, attempt, handoff, role, host, by, endedAt, outcome, summary, ref } = record;
    const file = snapshot.record ? landedPath(run) : resultPath(snapshot.run.header, record);
    const commit = await git(repo, ["rev-list", "-1", snapshot.tip, "--", `:(top,literal)${file}`]);
    acts.push({ run, task, attempt, handoff, role, host, by, endedAt, outcome, summary, ref, commit });
  }
  return acts;
}

async function lastCommit({ repo }: Team, from: string, path: string): Promise<Why["outside"]> {
  const args = ["rev-list", "-1", "--no-commit-header", "--encoding=UTF-8", "--format=%H%n%an <%ae>%n%s", from];
  const [commit, author = "", subject = ""] = (await git(repo, [...args, "--", `:(top,literal)${path}`])).split("\n");
  return commit ? { commit, author, subject } : undefined;
}
