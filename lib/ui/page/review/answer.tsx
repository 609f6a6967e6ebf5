// The foot of the review screen: approve or reject a gate, or send comments as a follow-up.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ShownFile } from "../../reads.ts";
import { Confirm, TaskChoice, TextBox, useSettled } from "../answering.tsx";
import { write } from "../api.ts";
import { linkTo } from "../navigation.ts";
import { Problem, Words } from "../parts.tsx";
import { answerHere, gateKey } from "../receipts.tsx";
import { say } from "../say.ts";
import { useUnsent } from "../unsent.ts";
import { asSent, type Comment, forget } from "./comments.ts";
import { Counts } from "./file.tsx";
import { type Summary, Tally } from "./summary.tsx";

export function Totals({ files }: { files: ShownFile[] }): JSX.Element {
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <span class="totals">
      {say("diff.files", { count: files.length })}
      <Counts added={total("added")} removed={total("removed")} />
    </span>
  );
}

interface AnswerProps {
  run: string;
  /** The whole change, whatever part of it is on the screen. */
  files: ShownFile[];
  comments: Comment[];
  /** Why nothing can be sent now. */
  obstacle?: string;
}

interface VerdictProps extends AnswerProps {
  task: string;
  pins: string;
  summary: Summary;
  unviewed: number;
}

export function Verdict({ run, task, pins, summary, files, comments, unviewed, obstacle }: VerdictProps): JSX.Element {
  const { targets, reworkTo } = summary;
  const key = gateKey(run, task);
  const [draft, setDraft] = useUnsent(key, "");
  const [asked, setAsked] = useState<"approve" | "reject">();
  const [lacksWords, setLacksWords] = useState(false);
  const [to, setTo] = useState(reworkTo ?? (targets.length === 1 ? (targets[0] as string) : ""));
  const form = useRef<HTMLDivElement>(null);
  const isDisabled = !useSettled(pins) || obstacle !== undefined;
  const quote = draft.trim();
  const hasWords = quote !== "" || comments.length > 0;
  const answer = async (send: () => Promise<unknown>): Promise<void> => {
    await answerHere(key, send);
    forget(run, comments);
    location.assign(linkTo(run));
  };
  const names = { run, task, pins };
  const dialog = { obstacle, onClose: () => setAsked(undefined) };
  const reject = (): void => {
    setLacksWords(!hasWords);
    if (hasWords) setAsked("reject");
    else form.current?.querySelector("textarea")?.focus();
  };
  return (
    <div class="form answer" ref={form}>
      <Tally summary={summary} />
      <TextBox label={say("answer.comment")} hint={say("answer.commentHint")} value={draft} onInput={setDraft} />
      {lacksWords && !hasWords && <Problem failure={{ summary: say("answer.commentNeeded") }} />}
      <div class="actions">
        <button type="button" class="primary" disabled={isDisabled} onClick={() => setAsked("approve")}>
          {say("answer.approve")}
        </button>
        <button type="button" disabled={isDisabled} onClick={reject}>
          {say("answer.reject")}
        </button>
        <code class="meta end" title={say("answer.covers", { pins })}>
          {pins.slice(0, 12)}
        </code>
      </div>
      {asked === "approve" && (
        <Confirm
          {...dialog}
          title={say("confirm.approveTitle", { task })}
          action={say("confirm.approve")}
          act={() => answer(() => write("approve", { ...names, quote: quote || say("answer.defaultWords") }))}
        >
          <Totals files={files} />
          <Tally summary={summary} />
          {unviewed > 0 && <p class="notice is-asks">{say("confirm.unviewed", { count: unviewed })}</p>}
          {comments.length > 0 && <p class="notice is-bad">{say("confirm.dropped", { count: comments.length })}</p>}
          <p class="meta">{say("answer.covers", { pins: pins.slice(0, 12) })}</p>
        </Confirm>
      )}
      {asked === "reject" && (
        <Confirm
          {...dialog}
          title={say("confirm.rejectTitle", { task })}
          action={say("confirm.reject")}
          act={() =>
            answer(() =>
              write("reject", { ...names, quote, to: (quote && to) || undefined, comments: asSent(comments, files) }),
            )
          }
        >
          <Outgoing words={quote} comments={comments} />
          {quote && (
            <TaskChoice
              label={say("answer.rejectTo")}
              tasks={targets}
              value={to}
              none={reworkTo ? undefined : say("answer.nobody")}
              onChange={setTo}
            />
          )}
        </Confirm>
      )}
    </div>
  );
}

function Outgoing({ words, comments }: { words: string; comments: Comment[] }): JSX.Element {
  return (
    <>
      {comments.length > 0 && <p>{say("confirm.comments", { count: comments.length })}</p>}
      {words && (
        <blockquote>
          <Words>{words}</Words>
        </blockquote>
      )}
    </>
  );
}

export function FollowUp({ run, files, comments, obstacle }: AnswerProps): JSX.Element {
  const [draft, setDraft] = useUnsent(`${run} follow-up`, "");
  const [isAsked, setAsked] = useState(false);
  const words = draft.trim();
  const send = async (): Promise<void> => {
    await write("tell", { run, words: words || undefined, comments: asSent(comments, files) });
    setDraft();
    forget(run, comments);
    location.assign(linkTo(run));
  };
  return (
    <div class="form answer">
      <TextBox label={say("answer.comment")} hint={say("review.followUpHint")} value={draft} onInput={setDraft} />
      <div class="actions">
        <button
          type="button"
          class="primary"
          disabled={obstacle !== undefined || (!words && comments.length === 0)}
          onClick={() => setAsked(true)}
        >
          {say("review.followUp")}
        </button>
      </div>
      {isAsked && (
        <Confirm
          title={say("confirm.followUpTitle")}
          action={say("tell.send")}
          obstacle={obstacle}
          act={send}
          onClose={() => setAsked(false)}
        >
          <Outgoing words={words} comments={comments} />
        </Confirm>
      )}
    </div>
  );
}
