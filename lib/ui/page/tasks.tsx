import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import { URGENCY } from "../../messages/figures.ts";
import type { TaskState } from "../../protocol/readiness.ts";
import { folded } from "../../protocol/text.ts";
import { Graph } from "./graph.tsx";
import { Mark } from "./parts.tsx";
import { say } from "./say.ts";

const SEARCH_FROM = 12;

/** The graph, under filters that are also its legend. */
export function Tasks({ view, selected }: { view: RunView; selected?: string }): JSX.Element {
  const [chosen, setChosen] = useState<TaskState>();
  const [query, setQuery] = useState("");
  const { tasks } = view;
  const matching = useMemo(() => {
    const wanted = folded(query.trim());
    if (!chosen && !wanted) return undefined;
    const found = tasks.filter(
      ({ id, role = "", goal, state }) =>
        state === (chosen ?? state) && folded(`${id} ${role} ${goal}`).includes(wanted),
    );
    return new Set(found.map(({ id }) => id));
  }, [tasks, chosen, query]);
  return (
    <section aria-label={say("heading.tasks")}>
      <header class="title">
        <h2>{say("heading.tasks")}</h2>
        <fieldset class="chips" aria-label={say("ui.filter")}>
          {URGENCY.map((state) => {
            const count = tasks.filter((task) => task.state === state).length;
            const isChosen = state === chosen;
            return (
              (count > 0 || isChosen) && (
                <button
                  key={state}
                  type="button"
                  aria-pressed={isChosen}
                  onClick={() => setChosen(isChosen ? undefined : state)}
                >
                  <Mark state={state} />
                  {say(`task.${state}`)} <b>{count}</b>
                </button>
              )
            );
          })}
        </fieldset>
        {view.rework.length > 0 && <span class="meta legend">{say("outcome.rework")}</span>}
        {tasks.length >= SEARCH_FROM && (
          <input
            type="search"
            aria-label={say("ui.find")}
            placeholder={say("ui.find")}
            onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          />
        )}
      </header>
      <Graph view={view} selected={selected} matching={matching} />
    </section>
  );
}
