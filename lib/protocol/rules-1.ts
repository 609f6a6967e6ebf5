// What rules 1 had in their code and not in a run's files. Stored runs depend on every byte: change nothing here.

export const CONFIGURATION_1 = [
  ...[".husky/", ".githooks/", ".lefthook/", ".lefthook-local/"],
  ...[".claude/", ".codex/", ".gemini/", ".opencode/", ".agents/", ".cursor/"],
  ...["agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md"],
  ...[".lintstagedrc*", "lint-staged.config.?*", ".mcp.json", "opencode.json", "opencode.jsonc", ".gitattributes"],
  ...["/lefthook.?*", "/.lefthook.?*", "/lefthook-local.?*", "/.lefthook-local.?*"],
  ...["/.config/lefthook.?*", "/.config/.lefthook.?*", "/.config/lefthook-local.?*", "/.config/.lefthook-local.?*"],
  ...["/.pre-commit-config.yaml", "/.worktreeinclude", "/.gitmodules"],
  ...["/agents/roles/", "/agents/specialists/", "/.github/workflows/"],
];

/** The sentences that rules 1 write into the state. */
export const WORDING_1 = {
  resolverGoal: "Resolve the conflicts between this run and its base, keeping the intent of both",
  resolverAcceptance: (setAside: string[]): string[] => [
    "No conflict marker is left",
    ...setAside.map((path) => `${path} is gone, and what it holds is where it belongs`),
  ],
  blockedGoal: (task: string, attempt: number): string => `Decide what ${task} escalated in attempt ${attempt}`,
  rejectedGoal: (task: string, times?: number): string =>
    `Decide how to go on, now that ${task} has rejected the work ${times} times`,
  outputsMissing: (paths: string[]): string => `These outputs are missing: ${paths.join(", ")}`,
  again: "Do this task again.",
  answered: (question: string | undefined, answer: string): string => `Question: ${question}\nAnswer: ${answer}`,
};
