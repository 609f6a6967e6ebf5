import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Update } from "../feed.ts";
import { useFeed, useRead } from "./api.ts";
import { NewGoal } from "./goal.tsx";
import { mount } from "./mount.ts";
import { linkTo, NEW_GOAL, type Place, ROLES, usePlace } from "./navigation.ts";
import { useNotifications } from "./notifications.ts";
import { Loaded, Problem } from "./parts.tsx";
import { Picker } from "./picker.tsx";
import { Run } from "./run.tsx";
import { say } from "./say.ts";
import { Sidebar } from "./sidebar.tsx";
import { loadUnsent } from "./unsent.ts";

function Dashboard({ project }: { project: string }): JSX.Element {
  const place = usePlace();
  const { update, isLost } = useFeed(place.run === ROLES || place.run === NEW_GOAL ? undefined : place.run);
  const main = useRef<HTMLElement>(null);
  const askToNotify = useNotifications(project, update);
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
    <div class={`app${place.isReview && shown ? " reviewing" : ""}`}>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        {say("ui.skip")}
      </button>
      <Sidebar project={project} update={update} current={place.run} isLost={isLost} askToNotify={askToNotify} />
      <main ref={main} tabIndex={-1}>
        {isLost && <Problem failure={{ summary: say("ui.offlineHelp") }} />}
        {update && <Content project={project} update={update} place={place} />}
      </main>
    </div>
  );
}

function Roles({ project }: { project: string }): JSX.Element {
  return <Loaded reading={useRead("roles", {})}>{(roles) => <Picker project={project} roles={roles} />}</Loaded>;
}

function Content({ project, update, place }: { project: string; update: Update; place: Place }): JSX.Element | null {
  const { view, job, drafting, error } = update;
  if (place.run === ROLES) return <Roles project={project} />;
  if (place.run === NEW_GOAL) return <NewGoal project={project} drafting={drafting} />;
  if (error) return <Problem failure={error} />;
  if (view)
    return view.run === (place.run ?? view.run) ? <Run key={view.run} view={view} job={job} place={place} /> : null;
  return (
    <div class="empty">
      <h1>{say("ui.empty")}</h1>
      <p class="meta">{say("ui.emptyHelp")}</p>
      <a class="button primary" href={linkTo(NEW_GOAL)}>
        {say("goal.first")}
      </a>
    </div>
  );
}

loadUnsent().then(() => mount(Dashboard));
