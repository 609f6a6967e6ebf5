import type { z } from "zod";
import type { AgentTool } from "./tool.ts";

/** Ties a tool's call to its schema. It is apart from the type, which the library publishes and which must not need zod. */
export function agentTool<Input extends z.ZodObject>(tool: AgentTool<z.infer<Input>> & { input: Input }): AgentTool {
  return tool as unknown as AgentTool;
}
