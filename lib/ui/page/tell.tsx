import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { TextBox } from "./answering.tsx";
import { useSending, write } from "./api.ts";
import { Problem } from "./parts.tsx";
import { say } from "./say.ts";
import { useUnsent } from "./unsent.ts";

export function whoWasTold({ tasks, followUps }: { tasks: string[]; followUps: string[] }): string {
  if (followUps.length > 0) return say("tell.followUps", { tasks: followUps });
  return tasks.length > 0 ? say("tell.reached", { tasks }) : say("tell.recorded");
}

/** Words for one task, or for the whole team. */
export function Tell({ run, task }: { run: string; task?: string }): JSX.Element {
  const [draft, setDraft] = useUnsent(`${run} tell ${task ?? ""}`, "");
  const [receipt, setReceipt] = useState("");
  const { isBusy, failure, send } = useSending();
  const words = draft.trim();
  const isDisabled = isBusy || !words;
  const tell = async (): Promise<void> => {
    setReceipt(whoWasTold(await write("tell", { run, task, words })));
    setDraft();
  };
  const submit = (): void => (isDisabled ? undefined : send(tell));
  return (
    <div class="tell">
      <TextBox
        label={task ? say("tell.task", { task }) : say("tell.team")}
        hint={task ? say("tell.task", { task }) : say("tell.hint")}
        rows={1}
        value={draft}
        onInput={setDraft}
        onSubmit={submit}
      />
      <button type="button" disabled={isDisabled} onClick={submit}>
        {say("tell.send")}
      </button>
      <p class="meta" role="status">
        {!draft && receipt}
      </p>
      <Problem failure={failure} />
    </div>
  );
}
