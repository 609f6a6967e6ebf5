// Where each host looks for what, and in which form.

import { isAbsolute } from "node:path";
import { stringify as toml } from "smol-toml";
import type { SetupRecord } from "../../generated/types.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { oneLine } from "../../protocol/text.ts";
import { GEMINI_TOOLS } from "../hosts/names.ts";
import type { Setting } from "./json-settings.ts";
import { withFrontMatter } from "./stamp.ts";
import { type Agent, type HostCommand, hostText } from "./texts.ts";

export type SetupHost = keyof SetupRecord;
type File = [path: string, text: string];

export interface Profile {
  skills: string;
  /** The folder whose role files the host reads as they are. */
  ownRoles?: string;
  /** Absent where the host has no agent files in a project. */
  agent?(agent: Agent): File;
  command(command: HostCommand): File;
  /** A person cannot call a skill by its name, so the review skill gets a command too. */
  hidesSkills?: boolean;
  settings(program: string, exists: (path: string) => boolean): Setting[];
  tomlServer?(program: string): { file: string; server: object };
  plugin?(program: string): File;
}

const SHARED_SKILLS = ".agents/skills";
/** A handoff waits for the task's checks, and a form for the person. */
const TOOL_TIMEOUT_SECONDS = 3600;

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

/** A relative program is looked for from the user's checkout, since an attempt's worktree has no node_modules. */
function guardLine(program: string): string {
  const isRelative = program.includes("/") && !isAbsolute(program);
  return `${isRelative ? '"$(git rev-parse --git-common-dir)"/../' : ""}${shellWord(program)} guard`;
}

function hook(file: string, event: string, matcher: string, program: string): Setting {
  const command = guardLine(program);
  return {
    file,
    in: `hooks.${event}`,
    value: { matcher, hooks: [{ type: "command", command }] },
    isOwn(item) {
      const { hooks } = (item ?? {}) as { hooks?: { command?: string }[] };
      return hooks?.length === 1 && hooks[0]?.command === command;
    },
  };
}

function markdownCommand(folder: string, command: HostCommand): File {
  const fields = { description: oneLine(command.description) };
  return [`${folder}/${command.name}.md`, withFrontMatter(fields, command.text("$ARGUMENTS"))];
}

/** For a host without commands of its own. `called` is how a person names the skill there. */
function skillCommand(folder: string, called: string, { name, description, text }: HostCommand): File {
  const fields = { name, description: `Use only when the person names ${called}. ${oneLine(description)}` };
  return [`${folder}/${name}/SKILL.md`, withFrontMatter(fields, text(`What they wrote beside ${called}.`))];
}

export const PROFILES: Record<SetupHost, Profile> = {
  claude: {
    skills: ".claude/skills",
    ownRoles: ".claude/agents",
    agent: ({ name, description, tools, model, prompt }) => [
      `.claude/agents/${name}.md`,
      withFrontMatter({ name, description, tools: tools.length > 0 ? tools.join(", ") : [], model }, prompt),
    ],
    command: (command) => markdownCommand(".claude/commands", command),
    settings: (program) => [
      { file: ".mcp.json", in: "mcpServers", value: { command: program, args: ["mcp"] } },
      hook(".claude/settings.json", "PreToolUse", "Edit|Write|MultiEdit|NotebookEdit", program),
    ],
  },
  codex: {
    skills: SHARED_SKILLS,
    agent({ name, description, tools, model, prompt }) {
      // One that edits gets the session's sandbox, which naming a mode could widen. The guard reads this key too.
      const sandbox = tools.includes("Edit") || tools.includes("Write") ? undefined : "read-only";
      const search = tools.includes("WebSearch") ? undefined : "disabled";
      const fields = { name, description, model, sandbox_mode: sandbox, web_search: search };
      return [`.codex/agents/${name}.toml`, `${toml({ ...fields, developer_instructions: prompt }).trim()}\n`];
    },
    command: (command) => skillCommand(SHARED_SKILLS, `$${command.name}`, command),
    settings: (program) => [hook(".codex/hooks.json", "PreToolUse", "Edit|Write", program)],
    tomlServer: (program) => ({
      file: ".codex/config.toml",
      // Codex hands a server no other variables, and by the first two team knows an agent from a person.
      server: {
        command: program,
        args: ["mcp"],
        env_vars: ["TEAM_TASK", "TEAM_HANDOFF", "TEAM_LANG"],
        tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
      },
    }),
  },
  gemini: {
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
        value: { command: program, args: ["mcp"], timeout: TOOL_TIMEOUT_SECONDS * 1000 },
      },
      hook(".gemini/settings.json", "BeforeTool", "^(write_file|replace)$", program),
    ],
  },
  opencode: {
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
  },
  workbuddy: {
    skills: ".workbuddy/skills",
    command: (command) => skillCommand(".workbuddy/skills", `/${command.name}`, command),
    settings: (program) => [
      { file: ".workbuddy/mcp.json", in: "mcpServers", value: { command: program, args: ["mcp"] } },
    ],
  },
};
