import type * as english from "../en/hooks.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  COMMIT_REFUSED: [
    "提交被拒绝。你的文件保持原样。",
    "修正上述问题，暂存后重新提交。查看已暂存的内容: git diff --cached --stat",
  ],
  STATE_COMMIT_REFUSED: [
    "提交被拒绝，因为运行的记录只能由 team 修改。",
    "把它们移出本次提交: git restore --staged ':/.team-orchestrator/*/RUN-*'",
  ],
  COMMIT_ON_RUN: [
    "这是 {run} 的分支，其中每个提交都是 team 写入的事件。",
    "带着你的改动离开该分支: git switch --detach",
  ],
  MESSAGE_REFUSED: ["提交说明中含有只能由 team 写入的尾注。", "删去这些行后重新提交。"],
  RESULT_TOO_LATE: [
    "{task} 的第 {attempt} 次尝试已被释放或取消，其结果无法交接。",
    "不带结果文件提交这些工作: git restore --staged -- :/{path}",
  ],
  MERGE_UNDER_WAY: ["合并、拣选或还原尚未完成，team 无法提交自己的文件。", "先完成或中止它，然后: team init"],
};

export const phrases: Translation<typeof english.phrases> = {
  RUN_STATE_EDITED: "{path} 是运行的记录，却被手工修改了。",
  COPIED_FILE_STAGED: "{path} 是复制到此工作树的文件，不得提交: git restore --staged -- {word}",
  TRAILER_NOT_YOURS: "{trailer} 与本次提交不符。",
  LEFT_OUT: "{path} 有未包含在本次提交中的改动。请撤销这些改动，或一并交接: git add -- {word}",
  HOOKS_SKIPPED: "项目的 pre-commit 钩子未检查过 {commits}。要把全部工作合为一次提交: git reset --soft {claim}",

  "hooks.method.shims": "git 钩子已安装在 {folder}。",
  "hooks.method.husky": "git 钩子已安装，即 husky 每个脚本中的一行。",
  "hooks.method.forwarding": "git 钩子已安装。仅在本仓库中，git 改用 {folder}，其中的钩子会接着调用项目自己的钩子。",
  "hooks.method.off": "core.hooksPath 为 {folder}，因此这里不运行任何 git 钩子。工作仍由 team finish 检查。",
  "hooks.missing": "git 钩子尚未安装。安装: team hooks install",
  "hooks.removed": "已移除 team 的 git 钩子。项目自己的钩子恢复原样。",
  "hooks.toCommit": "以下文件已修改，请自行提交：",
  "hooks.on": "已安装",
  "hooks.off": "未安装",
  "hooks.project": "项目的钩子：{path}",
  "hooks.mended": "team: 有新钩子覆盖了 team 的钩子。现在两者都会运行；新钩子位于 {folder}-before-team。",
  "hooks.submitted": "结果已提交。你退出后，调度器会完成这次尝试。",
  "hooks.unknownAction": "{action} 不是 install、uninstall 或 status。",
  "hooks.unknownHook": "team 不参与 {hook} 钩子。",
  "validate.skipped": "以下文件不是计划、结果、角色、产出文档或项目文件，未检查：{files}",
  "hooks.huskyAbsent":
    "此工作区没有安装 husky，因此你自己的提交不会运行任何钩子。智能体的工作仍会经过钩子。安装: npx husky",
  "hooks.asOnBranch": "假定位于你的分支 {branch} 再次运行：",
};
