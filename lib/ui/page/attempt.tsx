import MarkdownIt from "markdown-it";
import type { ComponentChildren, JSX } from "preact";
import type { AttemptOptions } from "../../commands/show/attempt-detail.ts";
import type { AttemptRecord } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { usageFigures } from "../../messages/figures.ts";
import { oneLine, printable } from "../../protocol/text.ts";
import { useRead } from "./api.ts";
import { Diff } from "./diff.tsx";
import { Badge, dateAndTime, Issues, Loaded, Mark, Words } from "./parts.tsx";

const LOG_EVERY_MS = 400;
const DIFF_EVERY_MS = 3000;

/** A sheet quotes agents, so it gets no HTML, and nothing that could be followed or fetched. */
const markdown = new MarkdownIt({ html: false }).disable(["link", "image", "autolink", "reference", "table"]);

export type Tab = "result" | "sheet" | "diff" | "since" | "log";

interface TabProps {
  tab: Tab;
  names: AttemptOptions;
  isOpen: boolean;
  /** Changes when the task moves on. */
  version: string;
}

export function AttemptTab(props: TabProps): JSX.Element {
  const View = { result: Result, sheet: Sheet, diff: Changes, since: Changes, log: Log }[props.tab];
  return <View {...props} />;
}

function Changes({ tab, names, isOpen, version }: TabProps): JSX.Element {
  const reading = useRead(tab === "diff" ? "diff" : "since", names, {
    version,
    everyMs: isOpen ? DIFF_EVERY_MS : undefined,
  });
  return <Loaded reading={reading}>{(patch) => <Diff patch={patch} />}</Loaded>;
}

function Log({ names, isOpen, version }: TabProps): JSX.Element {
  return (
    <Loaded reading={useRead("log", names, { version, everyMs: isOpen ? LOG_EVERY_MS : undefined })}>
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
      {({ record, acceptance, feedback }) => (
        <>
          {record ? (
            <Record record={record} />
          ) : (
            <p class="meta">{say(isOpen || names.attempt === 0 ? "ui.noResult" : "ui.withdrawn")}</p>
          )}
          {feedback.length > 0 && (
            <Part title={say("heading.feedback")}>
              <Issues issues={feedback} />
            </Part>
          )}
          <List title={say("heading.acceptance")} items={acceptance} />
        </>
      )}
    </Loaded>
  );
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
      {checks.length > 0 && (
        <Part title={say("heading.checks")}>
          {checks.map(({ command, exit, ms }) => (
            <p key={command} class="facts">
              <Mark state={exit === 0 ? "pass" : "rework"} />
              <code>{oneLine(command)}</code>
              <span class="meta">{[say("ui.exit", { exit }), ...usageFigures({ ms })].join(" · ")}</span>
            </p>
          ))}
        </Part>
      )}
      <List
        title={say("heading.files")}
        items={files.map(({ path, mode }) => (mode ? path : `${path} (${say("report.deleted")})`))}
      />
    </>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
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
