// A run as it stood at an earlier event. Events are found by their trailers, since a squash, a rebase or a shallow
// clone leaves no chain to count back along.
import type { Team } from "../../clone/team.ts";
import { readCommit, resolveCommit } from "../../git/commits.ts";
import { readSnapshot, type Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import type { AttemptId } from "../../protocol/paths.ts";
import { recordOf } from "../../protocol/state.ts";
import { eventsOf, type LogEntry } from "./log.ts";

const OPENING = ["claim", "gate", "change"];
const CLOSING = ["handoff", "release", "approve", "reject", "change"];

export class Past {
  readonly #team: Team;
  readonly #now: Snapshot;
  #events?: Promise<LogEntry[]>;

  constructor(team: Team, now: Snapshot) {
    this.#team = team;
    this.#now = now;
  }

  /** Those that this clone has, oldest first. */
  events(): Promise<LogEntry[]> {
    this.#events ??= eventsOf(this.#team, this.#now);
    return this.#events;
  }

  /** Whether the run is read from the commit of a squash, which is none of its events. */
  async isSquashed(): Promise<boolean> {
    const { state, tip } = this.#now;
    return state.status === "complete" && (await this.events()).at(-1)?.commit !== tip;
  }

  missing(): TeamError {
    return new TeamError("HISTORY_MISSING", { run: this.#now.state.run });
  }

  /** The run just after an attempt was claimed, or a gate began to ask. */
  async opening(id: AttemptId): Promise<Snapshot> {
    return this.at((await this.#find(OPENING, id)).commit);
  }

  /** The run just before and just after an attempt's result was recorded. */
  async closing(id: AttemptId): Promise<[before: Snapshot, after: Snapshot]> {
    const { commit } = await this.#find(CLOSING, id);
    return [await this.at(await this.parentOf(commit)), await this.at(commit)];
  }

  /** When an attempt that has no result began, and the event that stopped it. */
  async stopping(id: AttemptId): Promise<{ opened: Snapshot; by: LogEntry }> {
    const events = await this.events();
    const opening = await this.#find(OPENING, id);
    const isOver = async (index: number): Promise<boolean> => {
      const { attempt, open } = recordOf((await this.at((events[index] as LogEntry).commit)).state, id.task);
      return attempt !== id.attempt || !open;
    };
    let [open, over] = [events.indexOf(opening), events.length - 1];
    while (over - open > 1) {
      const middle = (open + over) >> 1;
      if (await isOver(middle)) over = middle;
      else open = middle;
    }
    return { opened: await this.at(opening.commit), by: events[over] as LogEntry };
  }

  at(commit: string): Promise<Snapshot> {
    return readSnapshot(this.#team.repo.objects, this.#now.state.run, commit);
  }

  async parentOf(commit: string): Promise<string> {
    const [parent] = (await readCommit(this.#team.repo.objects, commit)).parents;
    if (!parent || !(await resolveCommit(this.#team.repo, parent))) throw this.missing();
    return parent;
  }

  async #find(kinds: string[], { task, attempt }: AttemptId): Promise<LogEntry> {
    const events = (await this.isSquashed()) ? [] : await this.events();
    const found = events.findLast(
      (each) => each.task === task && each.attempt === attempt && kinds.includes(each.event),
    );
    if (!found) throw this.missing();
    return found;
  }
}
