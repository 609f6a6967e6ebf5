import type { RunEvent } from "../generated/types.ts";
import type { Decision } from "./decision.ts";
import { resultPath, runFilePath, storedJson } from "./paths.ts";
import { serializeState } from "./state.ts";

/** The protocol's files that an event's commit writes, by path. A claim adds its sheet, which is rendered text. */
export function recordedFiles(event: RunEvent, { run, state, record }: Decision): Map<string, string> {
  const { header, plan } = run;
  const files = new Map([
    [runFilePath(header.id, "event"), storedJson(event)],
    [runFilePath(header.id, "state"), serializeState(state)],
  ]);
  if (record) files.set(resultPath(header, record), storedJson(record));
  if (event.type === "start" || event.type === "replan") {
    files.set(runFilePath(header.id, "run"), storedJson(header));
    files.set(runFilePath(header.id, "plan"), storedJson(plan));
  }
  return files;
}
