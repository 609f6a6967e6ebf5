import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser/lib/esm/main.js";
import { readIfPresent, replaceFile } from "../../system/files.ts";
import { realDestination } from "../../system/places.ts";
import { SERVER_NAME } from "../tools/tool.ts";
import { hasTool } from "./access.ts";
import { acpHost } from "./acp/acp-host.ts";
import type { Launch, MovedSession } from "./acp/agent.ts";
import type { HostKind, Job } from "./host.ts";
import { recordsWith } from "./json-lines.ts";

/** Qwen Code's tools, by the names that agent files use. */
const QWEN_TOOLS: Record<string, string[]> = {
  Read: ["read_file"],
  Grep: ["grep_search"],
  Glob: ["glob", "list_directory"],
  Edit: ["edit"],
  Write: ["write_file"],
  Bash: ["run_shell_command"],
  WebFetch: ["web_fetch"],
};
/** These would start further agents, or act without asking. */
const EXTRAS = [
  ...["agent", "workflow", "skill", "send_message", "cron_create", "monitor", "lsp", "save_memory", "web_search"],
  ...["ask_user_question", "enter_plan_mode", "exit_plan_mode", "enter_worktree", "exit_worktree", "notebook_edit"],
  ...["exec", "create_sub_session", "team_create", "manage_memory", "autofix_pr", "loop_wakeup", "artifact"],
];
const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/QwenCode" : "/etc/qwen-code";

/** Its rules from all settings are joined, and "deny" beats "ask", which beats "allow". */
function launch({ access, desk, model, program: { env, log } }: Job): Launch {
  const lacking = Object.entries(QWEN_TOOLS).flatMap(([tool, names]) => (hasTool(access, tool) ? [] : names));
  // Ours takes the place of the machine's own file, so it starts from that.
  const system = parse(readIfPresent(env.QWEN_CODE_SYSTEM_SETTINGS_PATH || `${SYSTEM_FOLDER}/settings.json`) ?? "{}");
  const { allow = [], ask = [], deny = [] } = system?.permissions ?? {};
  const permissions = {
    allow: [...allow, ...(desk?.tools ?? []).map(({ name }) => `mcp__${SERVER_NAME}__${name}`)],
    ask: [...ask, "edit", "write_file", "run_shell_command", "web_fetch"],
    deny: [...deny, ...EXTRAS],
  };
  const settings = `${log}.settings.json`;
  // Otherwise a second agent, which asks nobody, writes notes on the session into the user's folder.
  const memory = { enableManagedAutoMemory: false, enableManagedAutoDream: false };
  // Each suggestion of what to type next is a further request to the model.
  const ui = { ...system?.ui, enableFollowupSuggestions: false };
  replaceFile(settings, JSON.stringify({ ...system, permissions, memory, ui }), 0o600);
  return {
    args: [
      ...["--acp", "--approval-mode=default", `--allowed-mcp-server-names=${desk ? SERVER_NAME : "-"}`],
      // This leaves out most of the tools that later versions add.
      ...Object.values(QWEN_TOOLS)
        .flat()
        .map((tool) => `--core-tools=${tool}`),
      ...[...lacking, ...EXTRAS].map((tool) => `--exclude-tools=${tool}`),
      ...(model ? [`--model=${model}`] : []),
    ],
    env: { QWEN_CODE_SYSTEM_SETTINGS_PATH: settings },
    setsModel: true,
  };
}

/** It keeps sessions by folder, and checks the folder that their records name. */
function moveSession({ id, from }: MovedSession, { cwd, env }: Job["program"]): void {
  const home = env.QWEN_RUNTIME_DIR || env.QWEN_HOME || join(env.HOME ?? homedir(), ".qwen");
  const [old, fresh] = [realDestination(from), realDestination(cwd)];
  const chatIn = (folder: string): string =>
    join(home, "projects", folder.replace(/[^a-z\d]/gi, "-"), "chats", `${id}.jsonl`);
  const records = recordsWith<object>("cwd", chatIn(old));
  replaceFile(chatIn(fresh), records.map((record) => `${JSON.stringify({ ...record, cwd: fresh })}\n`).join(""), 0o600);
}

export const qwen: HostKind = { open: acpHost({ launch, moveSession }), nestingVariables: ["QWEN_CODE"] };
