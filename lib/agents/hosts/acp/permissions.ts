// Our answers to an agent's requests for permission. They are what holds it to its role and its scope.

import { relative, resolve } from "node:path";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import type { ActivityKind } from "../../../clone/activity-feed.ts";
import { say } from "../../../messages/catalogue.ts";
import { READING, WEB } from "../../../project/roles/tools.ts";
import { isRecord } from "../../../project/validation.ts";
import { isWithin } from "../../../protocol/globs.ts";
import { realDestination } from "../../../system/places.ts";
import { SERVER_NAME } from "../../tools/tool.ts";
import { hasWhole } from "../access.ts";
import { type Job, objectionToUnlisted } from "../host.ts";
import { mayRun } from "./command-line.ts";

/** A tool call as the feed shows it. `tool` is the name that role files use. */
export interface Deed {
  kind: ActivityKind;
  tool?: string;
  subjects: string[];
}

function pathsOf({ locations, content }: ToolCallUpdate): string[] {
  const changed = (content ?? []).flatMap((part) => (part.type === "diff" ? part.path : []));
  return [...new Set([...(locations ?? []).map(({ path }) => path), ...changed])];
}

function commandOf({ rawInput, title }: ToolCallUpdate): string {
  const command = isRecord(rawInput) ? (rawInput.command ?? rawInput.cmd) : undefined;
  return typeof command === "string" ? command : (title ?? "");
}

/** Agents join the names of server and tool each in their own way. A title may hold the model's own words too. */
function teamToolOf({ desk }: Job, { name, title }: ToolCallUpdate): string | undefined {
  const isNamed = (tool: string): boolean => {
    const forms = `^(mcp[_:]+ ?)?(${SERVER_NAME}[-_:/. ]+)?${tool}($|:| \\(${SERVER_NAME} )`;
    return new RegExp(forms, "i").test(name ?? title ?? "");
  };
  return desk?.tools.find((tool) => isNamed(tool.name))?.name;
}

export function deedOf(job: Job, call: ToolCallUpdate): Deed {
  const { cwd } = job.program;
  const paths = pathsOf(call).map((path) => (isWithin(path, cwd) ? relative(cwd, path) || "." : path));
  const title = call.title ?? "";
  switch (call.kind) {
    case "execute":
      return { kind: "ran", tool: "Bash", subjects: [commandOf(call)] };
    case "edit":
    case "delete":
    case "move":
      return { kind: "edited", tool: "Edit", subjects: [...new Set(paths)] };
    case "read":
    case "search":
      return { kind: "read", tool: "Read", subjects: call.kind === "read" && paths[0] ? paths : [title] };
    default:
      return { kind: "called", subjects: [teamToolOf(job, call) ?? title] };
  }
}

export function describeDeed({ tool, subjects }: Deed): string {
  return [tool ?? [], subjects].flat().join(" ");
}

/** Why the agent must not make this call, in words for the agent. */
export async function objectionTo(job: Job, call: ToolCallUpdate, signal: AbortSignal): Promise<string | undefined> {
  const { access, desk, program } = job;
  const deed = deedOf(job, call);
  const paths = pathsOf(call);
  if (deed.kind === "edited") {
    if (!desk || access.write.length === 0 || paths.length === 0) return say("agent.denied");
    const objections = await Promise.all(paths.map((path) => desk.objectionToEdit(path)));
    return objections.find(Boolean);
  }
  const isInside = (path: string): boolean =>
    isWithin(realDestination(resolve(program.cwd, path)), realDestination(program.cwd));
  if (deed.kind === "ran" && access.shell === "none") return say("agent.denied");
  const isAllowed =
    deed.kind === "ran"
      ? paths.every(isInside) && mayRun(access, commandOf(call), program.cwd)
      : deed.kind === "read"
        ? READING.some((tool) => hasWhole(access, tool)) && paths.every(isInside)
        : call.kind === "fetch"
          ? WEB.some((tool) => hasWhole(access, tool))
          : call.kind === "think" || teamToolOf(job, call) !== undefined;
  return isAllowed ? undefined : objectionToUnlisted(desk, describeDeed(deed), signal);
}
