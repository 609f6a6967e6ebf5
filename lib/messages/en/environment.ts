export const errors = {
  SETUP_FAILED: [
    "The set-up command failed with exit code {exit}: {command}",
    "Fix worktrees.setup in .team-orchestrator/project.json. Its output: cat {log}",
  ],
} as const;

export const phrases = {} as const;
