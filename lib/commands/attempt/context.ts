import type { BegunAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import type { Problem } from "../../messages/errors.ts";
import type { Task } from "../../protocol/graph.ts";

/** What every step of a handoff works with. */
export interface HandoffContext {
  team: Team;
  writer: ObjectWriter;
  /** The run as it was when the steps began. */
  snapshot: Snapshot;
  task: Task;
  /** Steps note things about it, so those that need the notes ask `currentAttempt`. */
  attempt: BegunAttempt;
}

/** What one step holds against the work. */
export interface Findings {
  problems: Problem[];
  /** What the commands that failed printed. It stays on this machine. */
  output?: string;
}
