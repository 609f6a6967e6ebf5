import { stringify as toml } from "smol-toml";
import { oneLine } from "../../protocol/text.ts";
import { replaceFile } from "../../system/files.ts";
import { withFrontMatter } from "../setup/stamp.ts";
import type { HostKind } from "./host.ts";
import { type Preset, presetHost } from "./preset.ts";
import { hook, MANAGER_TIMEOUT_SECONDS, type Profile, SHARED_SKILLS } from "./profile.ts";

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

/** Without a terminal, Gemini CLI denies whatever it would ask about. */
const preset: Preset = ({ access: { tools, write, commands, limits }, model, program }) => {
  const has = (tool: string): boolean => tools.includes(tool) && (tool === "Bash" || !limits.has(tool));
  const denied = Object.entries(GEMINI_TOOLS).flatMap(([tool, names]) => (has(tool) ? [] : names));
  const policy = `${program.log}.policy.toml`;
  replaceFile(policy, `[[rule]]\ntoolName = ${JSON.stringify(denied)}\ndecision = "deny"\npriority = 999\n`);
  const prefixes = new Set(commands.map((command) => command.replace(/[ :]\*$/, "")));
  return {
    args: [
      `--approval-mode=${write.length > 0 ? "auto_edit" : "default"}`,
      // This one is added to the person's own policies. It only denies.
      `--admin-policy=${policy}`,
      // No server has this name, and an empty list would allow them all.
      "--allowed-mcp-server-names=-",
      // It splits this option's value at commas.
      ...[...prefixes].flatMap((each) => (each.includes(",") ? [] : `--allowed-tools=run_shell_command(${each})`)),
      ...(model ? [`--model=${model}`] : []),
      "--prompt=Do as the text above says.",
    ],
  };
};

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

export const gemini: HostKind = {
  profile,
  open: presetHost(preset),
  nestingVariables: ["GEMINI_CLI"],
};
