import type { Asking } from "../../generated/types.ts";

/** The name under which hosts know our MCP server. */
export const SERVER_NAME = "team";
/** A tool's own time-outs apply, so the host must not give up before them. */
export const TOOL_TIMEOUT_SECONDS = 24 * 3600;

/** Something that `team` does for an agent, outside its sandbox. */
export interface AgentTool<Input = Record<string, unknown>> {
  name: string;
  description: string;
  /** A zod schema. */
  input: object;
  /** Returns what the agent is told. The signal is given when the agent no longer waits for that. */
  call(input: Input, signal: AbortSignal): Promise<string>;
}

/** What an attempt's agent can turn to while it works. An adapter passes it on in whatever way its host has. */
export interface Desk {
  tools: AgentTool[];
  /** Why the agent must not edit this file now, in words for the agent. The scope can change during a session. */
  objectionToEdit(file: string): Promise<string | undefined>;
  /** Puts a call that no rule allows to the person. Returns why it is denied, unless they allow it. */
  objectionToCall(call: string, signal: AbortSignal): Promise<string | undefined>;
}

export interface Reply {
  words?: string;
  /** The paths or the permission were given. */
  granted?: boolean;
}

/** The person, as an agent's tools reach them. */
export interface Person {
  /** Waits for the answer. Undefined if none comes in time. */
  ask(question: Omit<Asking, "until">, signal: AbortSignal): Promise<Reply | undefined>;
  hasAnswered(question: string): boolean;
}
