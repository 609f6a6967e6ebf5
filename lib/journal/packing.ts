// Each event leaves a dozen loose objects, one of them the whole state. In a pack they take a twentieth of the room.
import { statSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { git } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";
import { entryAt, folderAt } from "../git/trees.ts";
import { loadRun, type Snapshot } from "../history/snapshot.ts";
import { RUNS_FOLDER, runFolder, STATE_FOLDER } from "../protocol/paths.ts";
import { ifPresent, namesIn, readIfPresent, removeIfEmpty, replaceFile } from "../system/files.ts";

const EVENTS_IN_A_PACK = 200;
/** A shorter run is left to git's own housekeeping, which fifty packs would set off. */
const FEWEST_EVENTS = 40;
/** The events that may stay loose when a dispatcher ends. */
const LOOSE_EVENTS = 10;
/** A larger object is one of the project's files, which would take long and gain nothing. */
const LARGEST_BYTES = 4 * 1024 * 1024;

/** Packs a run's events while its dispatcher works. Packing only saves room, so a failure is left to `git gc`. */
export class Packer {
  readonly #team: Team;
  readonly #run: string;
  readonly #note: string;
  /** The number of the last event that packing has been tried for. */
  #packed: number;
  #busy?: Promise<void>;

  constructor(team: Team, run: string) {
    this.#team = team;
    this.#run = run;
    this.#note = localPath(team.repo, "runs", run, "packed");
    this.#packed = Number(readIfPresent(this.#note)) || 0;
  }

  /** Starts a pack in the background, if enough events have come. */
  keepUp(snapshot: Snapshot): void {
    if (this.#busy || snapshot.state.sequence - this.#packed < EVENTS_IN_A_PACK) return;
    this.#busy = this.#pack(snapshot)
      .catch(() => {})
      .finally(() => {
        this.#busy = undefined;
      });
  }

  async finish(): Promise<void> {
    await this.#busy;
    const { repo, signal } = this.#team;
    const snapshot = await loadRun(this.#team, this.#run);
    const { sequence } = snapshot.state;
    if (sequence < FEWEST_EVENTS || signal?.aborted) return;
    if (sequence - this.#packed > LOOSE_EVENTS) await this.#pack(snapshot).catch(() => {});
    // Only now, since a writer may be about to use a folder that it has just found.
    for (const name of fanOut(repo)) removeIfEmpty(join(objectsFolder(repo), name));
  }

  async #pack(snapshot: Snapshot): Promise<void> {
    const { repo } = this.#team;
    const { sequence } = snapshot.state;
    this.#packed = sequence;
    const kept = await objectsRead(repo, snapshot);
    const oids = looseSince(repo, Date.parse(snapshot.run.header.createdAt)).filter((oid) => !kept.has(oid));
    // Git sorts by size, which puts each state beside its like. A wider search for deltas only costs time.
    const search = ["--window=4", "--depth=50", "--threads=1", "--delta-base-offset"];
    const stem = join(objectsFolder(repo), "pack", "pack");
    await git(repo, ["pack-objects", "--quiet", "--non-empty", ...search, stem], {
      input: oids.map((oid) => `${oid}\n`).join(""),
    });
    for (const oid of oids) ifPresent(() => unlinkSync(repo.objects.loosePath(oid)));
    replaceFile(this.#note, String(sequence));
  }
}

const objectsFolder = ({ commonDir }: Repository): string => join(commonDir, "objects");
const fanOut = (repo: Repository): string[] => namesIn(objectsFolder(repo)).filter((name) => name.length === 2);

/** By their time, not by the run's history, since looking at an agent's work leaves trees that no commit has. */
function looseSince(repo: Repository, time: number): string[] {
  return fanOut(repo)
    .flatMap((folder) => namesIn(join(objectsFolder(repo), folder)).map((name) => folder + name))
    .filter((oid) => {
      const file = /^[0-9a-f]+$/.test(oid) && statSync(repo.objects.loosePath(oid), { throwIfNoEntry: false });
      return file && file.mtimeMs >= time && file.size <= LARGEST_BYTES;
    });
}

/** What every command reads of a run. While these are loose, that starts no process. */
async function objectsRead({ objects }: Repository, { tip, tree, state }: Snapshot): Promise<Set<string | undefined>> {
  const folder = runFolder(state.run);
  const above = await Promise.all([STATE_FOLDER, RUNS_FOLDER, folder].map((path) => entryAt(objects, tree, path)));
  const entries = [...above, ...(await folderAt(objects, tree, folder)).values()];
  return new Set([tip, tree, ...entries.map((entry) => entry?.oid)]);
}
