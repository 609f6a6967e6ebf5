import { parse } from "jsonc-parser/lib/esm/main.js";
import { replaceFile } from "../../system/files.ts";
import { withFrontMatter } from "../setup/stamp.ts";
import { hostText } from "../setup/texts.ts";
import { SERVER_NAME } from "../tools/tool.ts";
import { hasTool } from "./access.ts";
import { acpHost } from "./acp/acp-host.ts";
import type { Launch, MovedSession } from "./acp/agent.ts";
import type { HostKind, Job } from "./host.ts";
import { askProgram } from "./json-lines.ts";
import { guardLine, markdownCommand, type Prepared, type Profile, SHARED_SKILLS } from "./profile.ts";

/** Each permission with the tools that it amounts to. */
const OPENCODE_PERMISSIONS = {
  read: ["Read"],
  grep: ["Grep"],
  glob: ["Glob"],
  list: ["Glob"],
  edit: ["Edit", "Write"],
  bash: ["Bash"],
  webfetch: ["WebFetch"],
  websearch: ["WebSearch"],
};

/** No setting of the user's has this name, so none is merged into it. */
const AGENT = "team-attempt";

/** The last rule that matches wins, and an agent's own rules come after all others. */
function launch({ access, desk, model, program }: Job): Launch {
  const granted = Object.entries(OPENCODE_PERMISSIONS).flatMap(([key, tools]) =>
    tools.some((tool) => hasTool(access, tool)) ? [[key, key === "edit" || key === "bash" ? "ask" : "allow"]] : [],
  );
  const served = (desk?.tools ?? []).map(({ name }) => [`${SERVER_NAME}_${name}`, "allow"]);
  const permission = Object.fromEntries([["*", "deny"], ...granted, ...served]);
  const own = parse(program.env.OPENCODE_CONFIG_CONTENT ?? "{}") ?? {};
  const config = {
    ...own,
    ...(model && { model }),
    default_agent: AGENT,
    agent: { ...own.agent, [AGENT]: { mode: "primary", permission } },
    experimental: { ...own.experimental, continue_loop_on_deny: true },
  };
  return { args: ["acp"], env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) }, setsModel: true };
}

/** A session goes on working in its old folder, until it is imported in another. */
async function moveSession({ id, file }: MovedSession, program: Job["program"]): Promise<void> {
  const place = { ...program, env: { ...program.env, PWD: program.cwd }, onStart: undefined };
  const { value } = await askProgram<{ info: object }>(file, ["export", id], place);
  const exported = `${program.log}.session.json`;
  replaceFile(exported, JSON.stringify({ info: value?.info, messages: [] }), 0o600);
  const { exit } = await askProgram(file, ["import", exported], place);
  if (!value || exit.code !== 0) throw new Error(exit.tail);
}

const profile: Profile = {
  skills: SHARED_SKILLS,
  hidesSkills: true,
  agent({ name, description, tools, model, prompt }) {
    // Only denials: an "allow" would override what the user has set to ask. Tools of MCP servers are SERVER_TOOL.
    const lacking = Object.entries(OPENCODE_PERMISSIONS).filter(
      ([, needed]) => !needed.some((tool) => tools.includes(tool)),
    );
    const permission = {
      ...{ "*_*": "deny", external_directory: "ask", doom_loop: "ask", task: "deny" },
      ...Object.fromEntries(lacking.map(([key]) => [key, "deny"])),
    };
    return [
      `.opencode/agents/${name}.md`,
      withFrontMatter({ description, mode: "subagent", model, permission }, prompt),
    ];
  },
  command: (command) => markdownCommand(".opencode/commands", command),
  settings(program, exists) {
    const file = exists("opencode.jsonc") ? "opencode.jsonc" : "opencode.json";
    return [
      // Without it opencode adds it, also in an attempt's worktree, whose handoff is then refused.
      { file, in: "", key: "$schema", value: "https://opencode.ai/config.json" },
      { file, in: "mcp", value: { type: "local", command: [program, "mcp"] } },
    ];
  },
  plugin: (program) => [
    ".opencode/plugins/team-guard.js",
    hostText("opencode-guard.js").replace('"team guard"', () => JSON.stringify(guardLine(program))),
  ],
};

export const opencode: HostKind & Prepared = {
  profile,
  open: acpHost({ launch, moveSession, priced: true, miscountsTokens: true }),
  nestingVariables: ["OPENCODE", "OPENCODE_PID"],
};
