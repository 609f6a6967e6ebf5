import type { Finished } from "../../commands/attempt/finish.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import type { Problem } from "../../messages/problem.ts";
import type { LiveQuestion } from "../../protocol/asking.ts";
import type { AttemptId } from "../../protocol/paths.ts";

/** How a dispatched attempt ended. Only `finished` delivered anything. */
export type AttemptEnd =
  { kind: "finished"; finished: Finished } | ({ kind: "stopped" | "failed" | "refused" | "outdated" } & Account);

export interface Account {
  reason: string;
  /** The part of the reason that may be committed, if it holds a program's output too. */
  forRecord?: string;
  /** What a handoff was refused for. */
  problems?: Problem[];
  /** The handoff waits for the agent to hear what the person has said. */
  unheard?: boolean;
}

export interface AttemptWatch {
  /** Stops the agent: the run was paused or interrupted, or the attempt has ended. */
  signal: AbortSignal;
  onOutput(text: string): void;
  onDenied(call: string): void;
  onFinishing(): void;
  /** The agent waits for a person, until `closed` is given. */
  onQuestion(question: LiveQuestion, closed: AbortSignal): void;
  /** Has the listener called soon, and whenever the run may have changed. */
  follow(listener: (snapshot: Snapshot) => void): void;
}

export type Activity = AttemptId &
  (
    | { type: "started"; host: string; log: string }
    | { type: "output"; text: string }
    | { type: "denied"; call: string }
    | { type: "finishing" }
    | { type: "ended"; end: AttemptEnd }
  );
