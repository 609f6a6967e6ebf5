import MarkdownIt from "markdown-it";
import type { JSX } from "preact";
import type { AttemptDetail, AttemptOptions } from "../../commands/show/attempt-detail.ts";
import type { AttemptRecord } from "../../generated/types.ts";
import { usageFigures } from "../../messages/figures.ts";
import { oneLine, printable } from "../../protocol/text.ts";
import { Activity } from "./activity.tsx";
import { useRead } from "./api.ts";
import { Diff } from "./diff.tsx";
import { Badge, Checks, dateAndTime, Issues, Loaded, nameOf, Part, Words } from "./parts.tsx";
import { say } from "./say.ts";

const DIFF_EVERY_MS = 3000;

/**
 * A sheet quotes agents, so it gets no HTML, and nothing that could be followed or fetched. Its own text has no
 * emphasis, and those rules would eat the signs of `__init__.py`, `src/**` and `C:\\*`.
 */
const markdown = new MarkdownIt("zero").enable([
  "heading",
  "list",
  "blockquote",
  "code",
  "fence",
  "backticks",
  "newline",
]);

export type Tab = "result" | "activity" | "sheet" | "diff" | "since" | "log";

interface TabProps {
  tab: Tab;
  names: AttemptOptions;
  isOpen: boolean;
  /** Changes when the task moves on. */
  version: string;
}

export function AttemptTab(props: TabProps): JSX.Element {
  const View = { result: Result, activity: Activity, sheet: Sheet, diff: Changes, since: Changes, log: Log }[props.tab];
  return <View {...props} />;
}

function Changes({ tab, names, isOpen, version }: TabProps): JSX.Element {
  const reading = useRead(tab === "diff" ? "changes" : "since", names, {
    version,
    everyMs: isOpen ? DIFF_EVERY_MS : undefined,
  });
  return (
    <Loaded reading={reading}>
      {(change) => (
        <>
          {"isSaved" in change && change.isSaved && <p class="notice is-asks">{say("attempt.saved")}</p>}
          {"isNotKept" in change && change.isNotKept ? (
            <p class="blank">{say("attempt.notKept")}</p>
          ) : (
            <Diff change={change} />
          )}
        </>
      )}
    </Loaded>
  );
}

function Log({ names, version }: TabProps): JSX.Element {
  return (
    <Loaded reading={useRead("log", names, { version })}>
      {({ text, file }) =>
        text ? (
          <pre>{printable(file ? `${say("ui.logCut", { file })}\n\n${text}` : text)}</pre>
        ) : (
          <p class="blank">{say("ui.noLog")}</p>
        )
      }
    </Loaded>
  );
}

function Sheet({ names }: TabProps): JSX.Element {
  return (
    <Loaded reading={useRead("attempt", names)}>
      {({ sheet }) => {
        if (!sheet) return <p class="blank">{say("ui.noSheet")}</p>;
        const html = markdown.render(printable(sheet).replace(/^---\n.*?\n---\n/s, ""));
        return <article class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
      }}
    </Loaded>
  );
}

function Result({ names, isOpen, version }: TabProps): JSX.Element {
  return (
    <Loaded reading={useRead("attempt", names, { version })}>
      {({ record, acceptance, feedback, objections, sentBack, stoppedBy, isHistoryMissing }) => (
        <>
          {record ? (
            <Record record={record} />
          ) : (
            <p class="meta">{say(isOpen || names.attempt === 0 ? "ui.noResult" : "ui.withdrawn")}</p>
          )}
          {stoppedBy?.task && <p class="meta">{say("attempt.stoppedBy", { task: stoppedBy.task })}</p>}
          {isHistoryMissing && <p class="notice">{say("attempt.noHistory")}</p>}
          <Objections objections={objections} phrase="attempt.objection" />
          <Objections objections={sentBack} phrase="attempt.sentBack" />
          {sentBack.length === 0 && feedback.length > 0 && (
            <Part title={say("attempt.feedback")}>
              <Issues issues={feedback} />
            </Part>
          )}
          <List title={say("heading.acceptance")} items={acceptance} />
        </>
      )}
    </Loaded>
  );
}

interface ObjectionProps {
  objections: AttemptDetail["sentBack"];
  phrase: "attempt.objection" | "attempt.sentBack";
}

function Objections({ objections, phrase }: ObjectionProps): JSX.Element[] {
  return objections.map(({ task, attempt, role, by, summary, issues }) => (
    <Part key={`${task} ${attempt}`} title={say(phrase, { task, by: oneLine(role ?? nameOf(by)) })}>
      {!issues.some(({ message }) => message === summary) && <Words>{summary}</Words>}
      <Issues issues={issues} />
    </Part>
  ));
}

function Record({ record }: { record: AttemptRecord }): JSX.Element {
  const {
    outcome,
    summary,
    issues = [],
    checks = [],
    files = [],
    result,
    usage,
    by,
    host,
    ref,
    startedAt,
    endedAt,
  } = record;
  const ms = Date.parse(endedAt) - Date.parse(startedAt);
  const facts = [...usageFigures({ ...usage, ms }), host ?? by, ref, dateAndTime(endedAt)];
  return (
    <>
      <p class="meta facts">
        <Badge state={outcome}>{say(`outcome.${outcome}`)}</Badge>
        {facts.map((fact) => fact && <span key={fact}>{oneLine(fact)}</span>)}
      </p>
      <Words>{summary}</Words>
      {issues.length > 0 && (
        <Part title={say("heading.issues")}>
          <Issues issues={issues} />
        </Part>
      )}
      <List title={say("heading.questions")} items={result?.questions} />
      <List title={say("heading.risks")} items={result?.risks} />
      <List title={say("heading.facts")} items={Object.entries(result?.facts ?? {}).map((pair) => pair.join(": "))} />
      <Checks checks={checks} />
      <List
        title={say("heading.files")}
        items={files.map(({ path, mode }) => (mode ? path : `${path} (${say("report.deleted")})`))}
      />
    </>
  );
}

function List({ title, items = [] }: { title: string; items?: string[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <Part title={title}>
      <ul class="bullets">
        {items.map((item) => (
          <li key={item}>
            <Words>{item}</Words>
          </li>
        ))}
      </ul>
    </Part>
  );
}
