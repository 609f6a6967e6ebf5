import type * as english from "../en/attempts.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  PATH_CLASH: ["{path} 不能既是文件又是目录。", "给其中一个改名后再次运行同一命令。"],
  NOT_READY: ["现在不能认领 {task}：{why}。", "查看可认领的任务: team next --run {run}"],
  ALREADY_CLAIMED: ["{task} 已被 {by} 认领。", "查看其他就绪的任务: team next --run {run}"],
  GATE_NOT_CLAIMABLE: ["{task} 是人工关口，由人答复，不能认领。", "查看当前状态: team status --run {run}"],
  WORKTREE_MISSING: ["工作树 {path} 已不存在。", "用 team release 释放任务后重新认领。查找该任务: team status"],
  TOKEN_NEEDED: [
    "在任务的工作树之外，finish 需要 TASK 和 --token。",
    "请进入 claim 给出的工作树。列出工作树: git worktree list",
  ],
  TOKEN_REFUSED: [
    "这不是 {task} 当前尝试的令牌。",
    "如果那次尝试已无人继续，请释放任务: team release {task} --run {run}",
  ],
  NOT_CLAIMED: ["{task} 目前无人认领。", "查看当前状态: team status --run {run}"],
  ATTEMPT_ENDED: [
    "{task} 的第 {attempt} 次尝试已被释放或取消，其工作已保留。",
    "查看任务状态: team status --run {run}",
  ],
  ALREADY_FINISHED: [
    "{task} 的第 {attempt} 次尝试已经交接，之后的修改不在其中。",
    "查看下一步: team status --run {run}",
  ],
  HANDOFF_REFUSED: [
    "{task} 的交接被拒绝。本次尝试仍然有效，文件保持原样。",
    "修正上述问题后再次 finish。查看它的改动: team diff {task} --run {run}",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  OUT_OF_SCOPE: "{path} 不在 {task} 的范围内。请撤销该改动，或请人执行 team allow。",
  CONFIGURATION_PATH: "{path} 是钩子、宿主或智能体的配置，而 {task} 的范围没有点名它。",
  PROTOCOL_PATH: "{path} 是 git 或 team 自己的状态，任何任务都不能使用。",
  PATH_ENCODING: "{path} 的文件名不是有效的 UTF-8，请改名。",
  OUTSIDE_PROJECT: "{path} 在项目之外。路径从项目根目录算起；外部文件可用 team import 导入。",
  REVIEW_DOCUMENT: "{path} 是复核任务 {task} 的文档，只有它能写。",
  SUBMODULE: "{path} 是子模块或嵌套仓库，任何任务都不能修改。",
  NESTED_PROJECT: "{path} 属于本项目内嵌的另一个项目或仓库。",
  LINK_OUTSIDE: "{path} 是可能指向项目之外的链接。",
  LINK_PROTECTED: "{path} 链接到受保护的 {target}。",
  CASE_TWIN: "{path} 与另一路径只有大小写之别，有些文件系统无法区分。",
  OUTPUT_MISSING: "缺少输出 {path}，或它被 git 忽略了。",
  PIN_CHANGED: "{path} 在本次尝试开始后已变化。请基于新文件重新开始: team release {task} --run {run}",
  BLOCKED_WITH_CHANGES: "结论为 blocked 的结果不能交付改动。",
  VERDICT_MISSING: "{task} 是复核任务，必须给出结论：pass、rework 或 blocked。",
  VERDICT_NOT_ALLOWED: "{task} 不是复核任务，不能要求返工。若无法继续，结论应为 blocked。",
  ISSUES_MISSING: "结论为 rework 时至少要列出一个问题。",
  ISSUE_TARGET: "有问题指向 {task}，但本复核不能退回它。可以退回的有：{choices}。",
  CHECK_FAILED: "检查失败，退出码 {exit}：{command}",
  CHECK_REWRITES:
    "检查每次运行都会改动 {paths}，因此无法在要交接的内容上通过。请让检查不再改动这些文件，或让 git 忽略它们。",
  CHECK_NOT_RUN: "检查没有运行：{command}",
  REGENERATE_FAILED: "重新生成共享文件失败，退出码 {exit}：{command}",
  HOOK_FAILED: "项目的 pre-commit 钩子拒绝了这次改动。",
  CANNOT_STAGE: "git 无法添加工作树中的部分文件。",
  "stage.inSubmodule": "{path} 在子模块内有改动。请撤销，或在子模块中提交并推送。",
  "claim.done": "已认领 {task}，第 {attempt} 次尝试。",
  "claim.next": "阅读交接单，完成工作，然后: {command}",
  "finish.reworked": "已退回：{tasks}",
  "finish.runState": "运行状态：{state}。查看详情: team status --run {run}",
  "release.done": "已释放 {task}。",
  "release.notHeld": "{task} 目前无人认领。",
  "release.saved": "其工作保存在分支 {branch}",
  "clean.removed": "已删除：",
  "clean.kept": "已保留：",
  "clean.open": "使用中",
  "clean.undelivered": "含未交付的工作",
  "clean.nothing": "没有需要清理的内容。",
};
