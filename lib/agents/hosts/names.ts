/** The hosts that need no settings, by the name of their program, in the order in which PATH is searched. */
export const BUILT_IN_HOSTS = ["claude", "codex", "gemini", "opencode"] as const;
export type BuiltInHost = (typeof BUILT_IN_HOSTS)[number];

/** Gemini CLI's tools, by the names that agent files use. */
export const GEMINI_TOOLS: Record<string, string[]> = {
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
