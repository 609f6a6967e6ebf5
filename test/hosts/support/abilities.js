// What the conformance suite expects of each host. The table in docs/hosts.md is checked against this.
export const ABILITIES = {
  claude: { shell: "sandbox", scope: "each edit", reports: "tokens, cost" },
  codex: { shell: "sandbox", scope: "handoff", reports: "tokens" },
  gemini: { shell: "list", scope: "each edit", reports: "tokens" },
  opencode: { shell: "list", scope: "each edit", reports: "cost" },
  qwen: { shell: "list", scope: "each edit", reports: "tokens" },
};
