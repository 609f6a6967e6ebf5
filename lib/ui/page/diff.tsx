import type { JSX } from "preact";
import type { ShownChange } from "../reads.ts";
import { Totals } from "./review/answer.tsx";
import { File, keyOf } from "./review/file.tsx";
import { inTreeOrder } from "./review/tree.tsx";
import { say } from "./say.ts";

/** A change to read, as in a task's panel. */
export function Diff({ change: { from, to, files } }: { change: ShownChange }): JSX.Element {
  if (files.length === 0) return <p class="blank">{say("ui.noChanges")}</p>;
  return (
    <>
      <p class="toolbar">
        <Totals files={files} />
      </p>
      <div class="files">
        {inTreeOrder(files).map((file) => (
          <File key={keyOf(file)} file={file} from={from} to={to} />
        ))}
      </div>
    </>
  );
}
