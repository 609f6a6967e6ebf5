// A person's comments on a run's files, until they are sent.

import type { Line } from "../../patch.ts";
import type { ShownFile } from "../../reads.ts";
import type { Input } from "../api.ts";
import { say } from "../say.ts";
import { keepUnsent, unsent, useUnsent } from "../unsent.ts";

const MOST_QUOTED = 200;
const NONE: Comment[] = [];

export interface Comment {
  id: string;
  path: string;
  message: string;
  side: "old" | "new";
  /** Absent for the whole file. */
  line?: number;
  /** The line's text, and the blob in which it had that number. */
  code?: string;
  blob?: string;
}

const keyOf = (run: string): string => `${run} comments`;
const blobOf = ({ before, after }: ShownFile, side: Comment["side"]): string | undefined =>
  (side === "old" ? before : after)?.oid;

export const useComments = (run: string): Comment[] => useUnsent(keyOf(run), NONE)[0];

function change(run: string, how: (comments: Comment[]) => Comment[]): void {
  const comments = how(unsent<Comment[]>(keyOf(run)) ?? []);
  keepUnsent(keyOf(run), comments.length > 0 ? comments : undefined);
}

/** Returns the id of the comment at this place, which is new unless there was one. */
export function commentAt(run: string, file: ShownFile, line?: Line): string {
  const side = line?.kind === "removed" ? "old" : "new";
  const place = { path: file.path, side, line: line?.after ?? line?.before, blob: line && blobOf(file, side) } as const;
  const id = JSON.stringify(place);
  const comment = { ...place, id, code: line?.text.trim().slice(0, MOST_QUOTED), message: "" };
  change(run, (comments) => (comments.some((each) => each.id === id) ? comments : [...comments, comment]));
  return id;
}

export function reword(run: string, id: string, message: string): void {
  change(run, (comments) => comments.map((each) => (each.id === id ? { ...each, message } : each)));
}

export function forget(run: string, gone: Comment[]): void {
  change(run, (comments) => comments.filter(({ id }) => !gone.some((each) => each.id === id)));
}

/** A line's number holds only for the version of the file that it was read in. */
export function isAtLine({ blob, side, line }: Comment, file?: ShownFile): boolean {
  return line !== undefined && file !== undefined && blob === blobOf(file, side);
}

/** For the library, whose line numbers are those of the whole change. Any other line is quoted instead. */
export function asSent(comments: Comment[], files: ShownFile[]): Input<"tell">["comments"] {
  return comments.map((comment) => {
    const { path, line, side, code = "" } = comment;
    const message = comment.message.trim();
    const file = files.find((each) => each.path === path);
    if (!isAtLine(comment, file))
      return { path, message: line ? `${say("comment.earlierLine", { code })}\n${message}` : message };
    // An agent no longer has a removed line in its files.
    return {
      path,
      line,
      side,
      message: side === "old" ? `${say("comment.removedLine", { code })}\n${message}` : message,
    };
  });
}
