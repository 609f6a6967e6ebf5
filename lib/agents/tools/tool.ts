import type { z } from "zod";

/** The name under which hosts know our MCP server. */
export const SERVER_NAME = "team";
/** A tool's own time-outs apply, so the host must not give up before them. */
export const TOOL_TIMEOUT_SECONDS = 24 * 3600;

/** Something that `team` does for an agent, outside its sandbox. */
export interface AgentTool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** Returns what the agent is told. The signal is given when the agent no longer waits for that. */
  call(input: z.infer<Input>, signal: AbortSignal): Promise<string>;
}

export function agentTool<Input extends z.ZodObject>(tool: AgentTool<Input>): AgentTool {
  return tool as unknown as AgentTool;
}

/** What an attempt's agent can turn to while it works. An adapter passes it on in whatever way its host has. */
export interface Desk {
  tools: AgentTool[];
  /** Why the agent must not edit this file now, in words for the agent. The scope can change during a session. */
  objectionToEdit(file: string): Promise<string | undefined>;
}
