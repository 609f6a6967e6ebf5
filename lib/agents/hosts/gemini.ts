import { cpSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser/lib/esm/main.js";
import { stringify as toml } from "smol-toml";
import type { Place } from "../../git/process.ts";
import { TeamError } from "../../messages/errors.ts";
import { EDITING, READING, WEB } from "../../project/roles/tools.ts";
import { isWithin } from "../../protocol/globs.ts";
import { oneLine } from "../../protocol/text.ts";
import { namesIn, readIfPresent, readJson, replaceFile } from "../../system/files.ts";
import { realDestination } from "../../system/places.ts";
import type { Environment } from "../../system/program.ts";
import { withFrontMatter } from "../setup/stamp.ts";
import { SERVER_NAME } from "../tools/tool.ts";
import { hasTool } from "./access.ts";
import { acpHost } from "./acp/acp-host.ts";
import type { Launch, MovedSession } from "./acp/agent.ts";
import type { HostKind, Job } from "./host.ts";
import { hook, MANAGER_TIMEOUT_SECONDS, type Prepared, type Profile, SHARED_SKILLS } from "./profile.ts";

/** Gemini CLI's tools, by the names that agent files use. */
const GEMINI_TOOLS: Record<string, string[]> = {
  Read: ["read_file"],
  Grep: ["grep_search"],
  Glob: ["glob", "list_directory"],
  Edit: ["replace"],
  Write: ["write_file"],
  Bash: ["run_shell_command"],
  WebFetch: ["web_fetch"],
  WebSearch: ["google_web_search"],
  Agent: ["invoke_agent"],
};

/** An admin policy outranks every setting and policy of the user's. */
function launch({ access, desk, model, program }: Job): Launch {
  const had = (tools: string[]): string[] =>
    tools.flatMap((tool) => (hasTool(access, tool) && GEMINI_TOOLS[tool]) || []);
  const served = (desk?.tools ?? []).map(({ name }) => `mcp_${SERVER_NAME}_${name}`);
  const rule = [
    { toolName: "*", decision: "deny", priority: 900 },
    ...[...had([...READING, ...WEB]), ...served].map((toolName) => ({ toolName, decision: "allow", priority: 910 })),
    ...had([...EDITING, "Bash"]).map((toolName) => ({ toolName, decision: "ask_user", priority: 910 })),
  ];
  const policy = `${program.log}.policy.toml`;
  replaceFile(policy, toml({ rule }));
  return {
    args: [
      ...["--acp", "--approval-mode=default", `--admin-policy=${policy}`, `--allowed-mcp-server-names=${SERVER_NAME}`],
      ...(model ? [`--model=${model}`] : []),
    ],
    // It is started only if the user trusts the checkout, and a worktree is a copy of that.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    setsModel: true,
  };
}

function homeOf(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || env.HOME || homedir(), ".gemini");
}

/** In a folder that the user has not trusted, it starts no MCP server. The longest path that they have named decides. */
function trusts(folder: string, env: Environment): boolean {
  if (env.GEMINI_CLI_TRUST_WORKSPACE) return env.GEMINI_CLI_TRUST_WORKSPACE === "true";
  const read = (path: string) => parse(readIfPresent(path) ?? "{}") ?? {};
  if (read(join(homeOf(env), "settings.json")).security?.folderTrust?.enabled === false) return true;
  const named = read(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(homeOf(env), "trustedFolders.json"));
  const [, level = "DO_NOT_TRUST"] =
    Object.entries(named)
      .sort(([one], [other]) => other.length - one.length)
      .find(([path, each]) =>
        isWithin(realDestination(folder), realDestination(each === "TRUST_PARENT" ? dirname(path) : path)),
      ) ?? [];
  return level !== "DO_NOT_TRUST";
}

/** It keeps sessions by project, and has entered the new folder as one when it started. */
function moveSession({ id, from }: MovedSession, { cwd, env }: Job["program"]): void {
  const { projects = {} } = readJson<{ projects?: Record<string, string> }>(join(homeOf(env), "projects.json")) ?? {};
  const chatsOf = (folder: string): string =>
    join(homeOf(env), "tmp", projects[realDestination(folder)] ?? "", "chats");
  for (const name of namesIn(chatsOf(from)).filter((each) => each.includes(`-${id.slice(0, 8)}.json`)))
    cpSync(join(chatsOf(from), name), join(chatsOf(cwd), name));
}

async function loginProblem({ cwd, env }: Place): Promise<TeamError | undefined> {
  const folder = env.TEAM_CHECKOUT ?? cwd;
  return trusts(folder, env) ? undefined : new TeamError("HOST_UNTRUSTED", { host: "gemini", folder });
}

const profile: Profile = {
  skills: SHARED_SKILLS,
  hidesSkills: true,
  agent: ({ name, description, tools, model, prompt }) => [
    `.gemini/agents/${name}.md`,
    withFrontMatter({ name, description, tools: tools.flatMap((tool) => GEMINI_TOOLS[tool] ?? []), model }, prompt),
  ],
  command: (command) => [
    `.gemini/commands/${command.name}.toml`,
    `${toml({ description: oneLine(command.description), prompt: command.text("{{args}}") }).trim()}\n`,
  ],
  settings: (program) => [
    {
      file: ".gemini/settings.json",
      in: "mcpServers",
      value: { command: program, args: ["mcp"], timeout: MANAGER_TIMEOUT_SECONDS * 1000 },
    },
    hook(".gemini/settings.json", "BeforeTool", "^(write_file|replace)$", program),
  ],
};

export const gemini: HostKind & Prepared = {
  profile,
  open: acpHost({ launch, loginProblem, moveSession }),
  nestingVariables: ["GEMINI_CLI"],
};
