import { withFrontMatter } from "../setup/stamp.ts";
import { hostText } from "../setup/texts.ts";
import type { HostKind } from "./host.ts";
import { type Preset, presetHost } from "./preset.ts";
import { guardLine, markdownCommand, type Profile, SHARED_SKILLS } from "./profile.ts";

/** Of opencode's rules, the last that matches wins. */
const preset: Preset = ({ access: { tools, write, commands, limits }, model }) => {
  const allow = (names: string[]) => Object.fromEntries(names.map((name) => [name, "allow"]));
  const plain = tools.filter((tool) => /^(Read|Grep|Glob|Web)/.test(tool) && !limits.has(tool));
  const permission = {
    "*": "deny",
    ...allow([...plain.map((tool) => tool.toLowerCase()), ...(write.length > 0 ? ["edit"] : [])]),
    bash: { "*": "deny", ...allow(commands.map((command) => command.replace(/:\*$/, " *"))) },
  };
  return {
    args: ["run", ...(model ? [`--model=${model}`] : [])],
    env: { OPENCODE_PERMISSION: JSON.stringify(permission) },
  };
};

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

export const opencode: HostKind = {
  profile,
  open: presetHost(preset),
  nestingVariables: ["OPENCODE", "OPENCODE_PID"],
};
