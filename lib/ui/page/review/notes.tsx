// What stands between the lines of a diff: reviewers' issues, and the person's comments.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Issue } from "../../../generated/types.ts";
import { TextBox } from "../answering.tsx";
import { useRead } from "../api.ts";
import { shortId, Words } from "../parts.tsx";
import { say } from "../say.ts";
import { type Comment, forget, reword } from "./comments.ts";

export type ReviewIssue = Issue & { review: string };

export function IssueNote({ issue: { id, review, message } }: { issue: ReviewIssue }): JSX.Element {
  return (
    <div class="remark is-bad" tabIndex={-1} data-note={`${review} ${id}`}>
      <p class="meta">{say("comment.issueOf", { task: shortId(review) })}</p>
      <Words>{message}</Words>
    </div>
  );
}

interface CommentProps {
  run: string;
  comment: Comment;
  /** Its line is not in the version of the file that is shown. */
  isAdrift?: boolean;
  isEditing: boolean;
  setEditing(id?: string): void;
}

export function CommentNote({ run, comment, isAdrift, isEditing, setEditing }: CommentProps): JSX.Element {
  const { id, path, line, side, code, message } = comment;
  const note = useRef<HTMLDivElement>(null);
  const { value: author } = useRead("author", { run, path, side, line: isAdrift ? undefined : line });
  useLayoutEffect(() => (isEditing ? note.current?.querySelector("textarea")?.focus() : undefined), [isEditing]);
  const leave = (isKept: boolean): void => {
    const above = note.current?.previousElementSibling?.querySelector<HTMLElement>(".line button");
    (above ?? note.current?.closest<HTMLElement>(".file"))?.focus({ preventScroll: true });
    if (!isKept) forget(run, [comment]);
    setEditing();
  };
  const finish = (): void => leave(message.trim() !== "");
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Escape comes from the field inside.
    <div
      ref={note}
      class="remark is-busy"
      tabIndex={-1}
      data-note={id}
      onKeyDown={({ key, isComposing }) => key === "Escape" && !isComposing && finish()}
    >
      <p class="meta">{author?.task ? say("comment.goesTo", { task: author.task }) : say("comment.yours")}</p>
      {isAdrift && <p class="meta words">{say("comment.earlierLine", { code: code ?? "" })}</p>}
      {isEditing ? (
        <TextBox
          label={say("comment.label")}
          hint={say("comment.hint")}
          value={message}
          onInput={(text) => reword(run, id, text)}
          onSubmit={finish}
        />
      ) : (
        <Words>{message}</Words>
      )}
      <p class="actions">
        <button type="button" class={isEditing ? "" : "quiet"} onClick={isEditing ? finish : () => setEditing(id)}>
          {say(isEditing ? "comment.done" : "comment.edit")}
        </button>
        <button type="button" class="quiet" onClick={() => leave(false)}>
          {say("comment.remove")}
        </button>
      </p>
    </div>
  );
}
