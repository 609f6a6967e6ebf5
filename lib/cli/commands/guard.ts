import type { ToolCall } from "../../agents/setup/guard.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";

type HookInput = ToolCall & { hook_event_name?: string };

async function readCall(): Promise<HookInput> {
  const call = await process
    .getBuiltinModule("node:stream/consumers")
    .json(process.stdin)
    .catch(() => undefined);
  // Not a usage error: hosts take its exit code, 2, for a denial.
  if (typeof call !== "object" || call === null) throw new TeamError("NOT_A_TOOL_CALL", {});
  return call;
}

export const command = defineCommand({
  summary: "A host's pre-tool hook: deny the edit on standard input if it is outside its attempt's scope",
  examples: [`echo '{"tool_input": {"file_path": "README.md"}}' | team guard`],
  async run() {
    const call = await readCall();
    const problems = await (await import("../../agents/setup/guard.ts")).editProblems(call);
    if (problems.length === 0) return { json: {}, text: () => "" };
    const reason = lines(say("guard.denied"), ...problems.map(({ code, summary }) => `${summary} [${code}]`));
    const hookSpecificOutput = {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    };
    const json = call.hook_event_name === "BeforeTool" ? { decision: "deny", reason } : { hookSpecificOutput };
    return { json, text: () => JSON.stringify(json) };
  },
});
