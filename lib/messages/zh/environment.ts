import type * as english from "../en/environment.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  SETUP_FAILED: [
    "准备命令失败，退出码 {exit}：{command}",
    "请修正 .team-orchestrator/project.json 中的 worktrees.setup。查看输出: cat {log}",
  ],
};

export const phrases: Translation<typeof english.phrases> = {};
