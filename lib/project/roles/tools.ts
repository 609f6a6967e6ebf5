import type { RoleClass } from "../../generated/types.ts";
import { isRecord } from "../validation.ts";

/** Tools go by the names that agent files use. */
export const READING = ["Read", "Grep", "Glob"];
export const EDITING = ["Edit", "Write", "NotebookEdit"];
export const WEB = ["WebFetch", "WebSearch"];

/** What a file that only takes tools away is left to choose from. */
const COMMON_TOOLS = [...READING, ...EDITING, "Bash", ...WEB];

const WRITING = /^(write|edit|multiedit|notebookedit)(\(|$)/i;
const RUNNING = /^(bash|powershell)(\(|$)/i;

/** Tool names hold no spaces outside their brackets, so `Read Grep` is two. */
function namesIn(list: unknown[]): string[] {
  return list.flatMap((item) => String(item).match(/(?:\([^)]*\)|[^\s;])+/g) ?? []);
}

/** The tools that a file leaves its agent; undefined for all. `tools` may also be a map of switches. */
export function toolsOf(tools: unknown, disallowed: unknown): string[] | undefined {
  const switches = isRecord(tools) ? Object.entries(tools) : undefined;
  const switched = (isOn: boolean): string[] =>
    (switches ?? []).filter(([, value]) => (value === true) === isOn).map(([name]) => name);
  const denied = [...namesIn([disallowed ?? []].flat()), ...switched(false)].map(baseName);
  const onlyTakesAway = tools === undefined || (switches?.length && switched(true).length === 0);
  const listed = onlyTakesAway ? undefined : namesIn(switches ? switched(true) : [tools ?? []].flat());
  const allowed = listed && /^(\*|all|all tools|inherit)$/i.test(listed.join(" ")) ? undefined : listed;
  if (denied.length === 0) return allowed;
  // Without Edit and Write, the notebook editor is not meant to stay either.
  if (!allowed && (denied.includes("edit") || denied.includes("write"))) denied.push("notebookedit");
  return (allowed ?? COMMON_TOOLS).filter((tool) => !denied.includes(baseName(tool)) && !denied.includes("*"));
}

function baseName(tool: string): string {
  return tool.replace(/\(.*/s, "").toLowerCase();
}

export function writingTools(tools: readonly string[] | undefined): string[] {
  return (tools ?? COMMON_TOOLS).filter((tool) => WRITING.test(tool));
}

/** The class of a file that declares none. Only a tool that edits files makes an implementer. */
export function classOfTools(tools: readonly string[] | undefined): RoleClass {
  if (writingTools(tools).length > 0) return "implementer";
  return tools?.some((tool) => RUNNING.test(tool)) ? "verifier" : "reviewer";
}
