import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { say } from "../../messages/catalogue.ts";
import type { Update } from "../feed.ts";
import { useFeed, useRead } from "./api.ts";
import { mount } from "./mount.ts";
import { linkTo, type Place, ROLES, usePlace } from "./navigation.ts";
import { Command, Loaded, Problem } from "./parts.tsx";
import { Picker } from "./picker.tsx";
import { Run } from "./run.tsx";
import { Sidebar } from "./sidebar.tsx";

function Dashboard({ project }: { project: string }): JSX.Element {
  const place = usePlace();
  const isPicker = place.run === ROLES;
  const { update, isLost } = useFeed(isPicker ? undefined : place.run);
  const main = useRef<HTMLElement>(null);
  const asking = update?.runs.filter(({ asks }) => asks).length;
  const shown = update?.view?.run;
  useEffect(() => {
    document.title = `${asking ? `(${asking}) ` : ""}${project} · team`;
  }, [asking]);
  // The address names the run, so that a reload stays on it when another becomes more urgent.
  useEffect(() => {
    if (!place.run && shown) location.replace(linkTo(shown));
  }, [place.run, shown]);

  return (
    <div class="app">
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        {say("ui.skip")}
      </button>
      <Sidebar project={project} runs={update?.runs ?? []} current={place.run} isLost={isLost} />
      <main ref={main} tabIndex={-1}>
        {isLost && <Problem failure={{ summary: say("ui.offlineHelp") }} />}
        {isPicker ? <Roles project={project} /> : update && <Content update={update} place={place} />}
      </main>
    </div>
  );
}

function Roles({ project }: { project: string }): JSX.Element {
  return <Loaded reading={useRead("roles", {})}>{(roles) => <Picker project={project} roles={roles} />}</Loaded>;
}

function Content({ update: { view, error }, place }: { update: Update; place: Place }): JSX.Element | null {
  if (error) return <Problem failure={error} />;
  if (view) return view.run === (place.run ?? view.run) ? <Run key={view.run} view={view} place={place} /> : null;
  return (
    <div class="empty">
      <h1>{say("ui.empty")}</h1>
      <p class="meta">{say("ui.emptyHelp")}</p>
      <Command>team run --help</Command>
    </div>
  );
}

mount(Dashboard);
