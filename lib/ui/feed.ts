import type { WebSocket } from "ws";
import { observeRuns } from "../clone/observer.ts";
import type { Team } from "../clone/team.ts";
import { Board, type RunSummary, type RunView } from "../commands/show/board.ts";
import { asTeamError, type ErrorReport, TeamError } from "../messages/errors.ts";
import type { Drafting } from "./goal-dialogue.ts";
import type { Job } from "./operator.ts";

/** An empty message this often tells the page that silence is not a dead connection. */
const HEARTBEAT_MS = 5000;

/** All that the page shows without asking. */
export interface Update {
  runs: RunSummary[];
  view?: RunView;
  job?: Job;
  drafting?: Drafting;
  error?: ErrorReport;
}

interface Listener {
  socket: WebSocket;
  /** Until there is a run, none. */
  run?: string;
  sent?: { outline: string; view?: RunView };
}

export interface Feed {
  /** Sends updates about one run, by default the most urgent. */
  listen(socket: WebSocket, run?: string): void;
  refresh(): void;
  close(): Promise<void>;
}

/** `workOn` tells what this server is doing itself. */
export async function openFeed(team: Team, workOn: (run: string) => Pick<Update, "job" | "drafting">): Promise<Feed> {
  const board = new Board(team);
  const listeners = new Set<Listener>();

  async function updateFor(listener: Listener, listing: Promise<RunSummary[]>): Promise<Update> {
    let runs: RunSummary[] = [];
    // Taken first, so that a job never shows as ended beside a view from before its end.
    const work = structuredClone(workOn(listener.run ?? ""));
    try {
      runs = await listing;
      listener.run ??= runs[0]?.run;
      const { run } = listener;
      if (run && !runs.some((summary) => summary.run === run)) throw new TeamError("UNKNOWN_RUN", { run });
      return { runs, view: run ? await board.view(run) : undefined, ...work };
    } catch (cause) {
      return { runs, error: asTeamError(cause).toJSON(), ...work };
    }
  }

  const observer = await observeRuns(team.repo, async () => {
    let listing: Promise<RunSummary[]> | undefined;
    for (const listener of listeners) {
      // Each update is whole, so a slow reader skips to the latest.
      if (listener.socket.bufferedAmount > 0) continue;
      listing ??= board.runs();
      const update = await updateFor(listener, listing);
      const outline = JSON.stringify({ ...update, view: undefined });
      if (listener.sent?.outline === outline && listener.sent.view === update.view) continue;
      listener.sent = { outline, view: update.view };
      listener.socket.send(JSON.stringify(update));
    }
    if (listeners.size > 0) board.pollRemotes();
    board.keepViews(new Set(Array.from(listeners, ({ run }) => run)));
  });
  const heartbeat = setInterval(() => {
    for (const { socket } of listeners) socket.send("");
  }, HEARTBEAT_MS);

  return {
    listen(socket, run) {
      const listener = { socket, run };
      socket.on("error", () => socket.terminate()).on("close", () => listeners.delete(listener));
      listeners.add(listener);
      observer.refresh();
    },
    refresh: observer.refresh,
    close() {
      clearInterval(heartbeat);
      for (const { socket } of listeners) socket.terminate();
      listeners.clear();
      return observer.stop();
    },
  };
}
