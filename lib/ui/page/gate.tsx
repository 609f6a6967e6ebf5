import type { JSX } from "preact";
import type { TaskStatus } from "../../commands/show/status.ts";
import { oneLine } from "../../protocol/text.ts";
import { useRead } from "./api.ts";
import { linkTo, REVIEW } from "./navigation.ts";
import { Mark } from "./parts.tsx";
import { Tally } from "./review/summary.tsx";
import { say } from "./say.ts";

/** A gate that waits. It is answered only on the review screen, beside the change itself. */
export function Gate({ run, task: { id, goal, pins } }: { run: string; task: TaskStatus }): JSX.Element {
  const { value: summary } = useRead("summary", { run, task: id }, { version: pins });
  return (
    <section class="ask gate" aria-label={`${say("answer.gate")}: ${id}`}>
      <header>
        <p class="eyebrow">
          <Mark state="waiting" />
          {say("answer.gate")}
        </p>
        <h2 class="words">{oneLine(goal)}</h2>
        {summary && <Tally summary={summary} />}
      </header>
      <a class="button primary" href={linkTo(run, REVIEW, id)}>
        {say("review.begin")}
      </a>
    </section>
  );
}
