// What the agents and the checks say of a change, with what needs a look first.

import type { JSX } from "preact";
import { pathAndLine } from "../../../messages/text-layout.ts";
import { oneLine } from "../../../protocol/text.ts";
import type { Reply } from "../api.ts";
import { linkTo } from "../navigation.ts";
import { Badge, Checks, Part, type State, shortId, Words } from "../parts.tsx";
import { say } from "../say.ts";
import type { ReviewIssue } from "./notes.tsx";

export type Summary = Reply<"summary">;

export const issuesOf = ({ reviews }: Summary): ReviewIssue[] =>
  reviews.flatMap(({ task, issues }) => issues.map((issue) => ({ ...issue, review: task })));

/** All of it in a line or two, which stays in view wherever Approve is. */
export function Tally({ summary }: { summary: Summary }): JSX.Element {
  const { reviews, checks, risks, questions, granted } = summary;
  const failed = checks.filter(({ exit }) => exit !== 0).length;
  const counts = [
    ["rework", "issues", issuesOf(summary).length],
    ["rework", "failed", failed],
    ["waiting", "risks", risks.length],
    ["waiting", "questions", questions.length],
    ["waiting", "granted", granted.flatMap(({ paths }) => paths).length],
    ["pass", "reviews", reviews.length],
    ["pass", "checks", checks.length - failed],
  ] as const satisfies [State, string, number][];
  return (
    <p class="tally">
      {counts.map(
        ([state, name, count]) =>
          count > 0 && (
            <Badge key={name} state={state}>
              {say(`tally.${name}`, { count })}
            </Badge>
          ),
      )}
      {reviews.length === 0 && <Badge state="skipped">{say("tally.noReview")}</Badge>}
      {checks.length === 0 && <Badge state="skipped">{say("tally.noCheck")}</Badge>}
    </p>
  );
}

interface NoteLinkProps {
  path?: string;
  line?: number;
  note: string;
  goTo(path: string, note: string): void;
}

export function NoteLink({ path, line, note, goTo }: NoteLinkProps): JSX.Element | null {
  if (!path) return null;
  return (
    <button type="button" class="link" onClick={() => goTo(path, note)}>
      {oneLine(pathAndLine(path, line))}
    </button>
  );
}

export function Findings({
  run,
  summary,
  goTo,
}: { run: string; summary: Summary } & Pick<NoteLinkProps, "goTo">): JSX.Element {
  const { reviews, checks, risks, questions, granted } = summary;
  const issues = issuesOf(summary);
  const byTask = (title: string, items: { task: string; text: string }[]): JSX.Element | false =>
    items.length > 0 && (
      <Part title={title}>
        <ul class="issues is-asks">
          {items.map(({ task, text }, index) => (
            <li key={index}>
              <Words>{text}</Words>
              <a class="meta" href={linkTo(run, task)}>
                {shortId(task)}
              </a>
            </li>
          ))}
        </ul>
      </Part>
    );
  return (
    <>
      {issues.length > 0 && (
        <Part title={say("heading.issues")}>
          <ul class="issues">
            {issues.map(({ id, review, message, path, line }) => (
              <li key={`${review} ${id}`}>
                <Words>{message}</Words>
                <span class="meta">{shortId(review)} </span>
                <NoteLink path={path} line={line} note={`${review} ${id}`} goTo={goTo} />
              </li>
            ))}
          </ul>
        </Part>
      )}
      {byTask(say("heading.risks"), risks)}
      {byTask(say("heading.questions"), questions)}
      {byTask(
        say("review.granted"),
        granted.map(({ task, paths }) => ({ task, text: paths.join("\n") })),
      )}
      <Part title={say("heading.reviews")}>
        {reviews.length === 0 && <p class="meta">{say("answer.noReviews")}</p>}
        <ul class="verdicts">
          {reviews.map(({ task, outcome, summary }) => (
            <li key={task}>
              <Badge state={outcome}>{say(`outcome.${outcome}`)}</Badge> <a href={linkTo(run, task)}>{shortId(task)}</a>
              <Words>{summary}</Words>
            </li>
          ))}
        </ul>
      </Part>
      <Checks checks={checks.map((check) => ({ ...check, task: check.task ?? say("review.together") }))} />
    </>
  );
}
