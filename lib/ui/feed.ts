import type { ServerResponse } from "node:http";
import { observeRuns } from "../clone/observer.ts";
import type { Team } from "../clone/team.ts";
import { Board, type RunSummary, type RunView } from "../commands/show/board.ts";
import { asTeamError, type ErrorReport, TeamError } from "../messages/errors.ts";

/** All that the page shows without asking. */
export interface Update {
  runs: RunSummary[];
  view?: RunView;
  error?: ErrorReport;
}

interface Listener {
  response: ServerResponse;
  /** Until there is a run, none. */
  run?: string;
  sent?: { outline: string; view?: RunView };
}

export interface Feed {
  /** Streams updates about one run, by default the most urgent. */
  listen(response: ServerResponse, run?: string): void;
  close(): Promise<void>;
}

export async function openFeed(team: Team): Promise<Feed> {
  const board = new Board(team);
  const listeners = new Set<Listener>();

  async function updateFor(listener: Listener, listing: Promise<RunSummary[]>): Promise<Update> {
    let runs: RunSummary[] = [];
    try {
      runs = await listing;
      listener.run ??= runs[0]?.run;
      const { run } = listener;
      if (run && !runs.some((summary) => summary.run === run)) throw new TeamError("UNKNOWN_RUN", { run });
      return { runs, view: run ? await board.view(run) : undefined };
    } catch (cause) {
      return { runs, error: asTeamError(cause).toJSON() };
    }
  }

  const observer = await observeRuns(team.repo, async () => {
    let listing: Promise<RunSummary[]> | undefined;
    for (const listener of listeners) {
      // Each update is whole, so a slow reader skips to the latest.
      if (listener.response.writableNeedDrain) continue;
      listing ??= board.runs();
      const update = await updateFor(listener, listing);
      const outline = JSON.stringify([update.runs, update.error]);
      if (listener.sent?.outline === outline && listener.sent.view === update.view) continue;
      listener.sent = { outline, view: update.view };
      listener.response.write(`data: ${JSON.stringify(update)}\n\n`);
    }
    if (listeners.size > 0) board.pollRemotes();
    board.keepViews(new Set(Array.from(listeners, ({ run }) => run)));
  });

  return {
    listen(response, run) {
      const listener = { response, run };
      response.writeHead(200, { "Content-Type": "text/event-stream" }).write("retry: 1000\n\n");
      response.on("drain", observer.refresh).on("close", () => listeners.delete(listener));
      listeners.add(listener);
      observer.refresh();
    },
    close: observer.stop,
  };
}
