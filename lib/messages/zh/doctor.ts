import type * as english from "../en/doctor.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  GIT_TOO_OLD: ["当前是 {version}，team 需要 {needed} 或更新的版本。", "请安装更新的 git。"],
  DEAD_LOCK: ["锁 {lock} 是已退出的进程留下的。", "移除它: team doctor --fix"],
  YOUNG_LOCK: ["锁 {lock} 存在不到一分钟，其进程可能还在运行。", "一分钟后再看: team doctor"],
  USERS_LOCK: [
    "锁 {lock} 属于你工作区中的某个 git 命令，它可能已意外退出。",
    "确认那里没有 git 命令在运行后: rm {lock}",
  ],
  HOOKS_MISSING: ["team 的 git 钩子没有装全，违规的提交要到 finish 时才会被发现。", "安装钩子: team hooks install"],
  HOST_MISSING: ["无法启动智能体：{reason}", '请安装宿主，或修改 .team-orchestrator/project.json 中的 "host"。'],
  OTHER_HOST: ["无法启动项目指定的宿主：{reason}", "从 project.json 中去掉它，改用已安装的 {host}: team doctor --fix"],
  ORPHANED_AGENTS: [
    "{run} 的调度器已退出，这些任务当时还在进行：{tasks}。",
    "停止其智能体、保存工作并释放任务: team doctor --fix",
  ],
  STEP_LEFT: ["{run} 在记录关口、暂停或完成之前被打断了。", "补上记录: team doctor --fix"],
  SPENT_WORKTREES: ["{run} 有 {count} 个工作树的成果已经交付。", "删除它们: team doctor --fix"],
  UNDELIVERED_WORK: [
    "{task} 的第 {attempt} 次尝试留有未交付的工作，位于 {place}。",
    "它会一直保留，直到你亲自删除。查看全部保留项: team clean",
  ],
  UNKNOWN_WORKTREE: ["工作树 {path} 不属于本克隆已知的任何尝试。", "查看其中的内容: git -C {path} status"],
  PLANNER_LEFT: ["工作树 {path} 是被打断的规划留下的。", "删除它: team doctor --fix"],
  SCRATCH_LEFT: ["工作树 {path} 是被打断的检查留下的。", "删除它: team doctor --fix"],
  HUSKY_ABSENT: [
    "此工作区没有安装 husky，因此你自己的提交不会运行任何钩子。智能体的工作仍会经过钩子。",
    "安装: npx husky",
  ],
  TRIAL_INSTALL_FAILED: [
    "项目无法在新工作树中完成安装或准备。",
    "请排除原因，或修改 .team-orchestrator/project.json 中的 worktrees.install 或 worktrees.setup。完整输出: cat {log}",
  ],
  TRIAL_CHECKS_FAILED: [
    "还没有智能体改动，项目的检查就已在新工作树中失败。",
    '请排除原因，或修改 .team-orchestrator/project.json 中的 "checks"。完整输出: cat {log}',
  ],
  RUN_STOPPED: ["{run} 因失败而暂停。", "排除原因后: team resume --run {run}"],
  HANDOFF_LEFT: ["{run} 中 {task} 的工作未被接受，仍留在其工作树中。", "查看原因和可行的做法: team run --run {run}"],
  WORKTREE_UNLINKED: ["仓库被移动过，git 已找不到 {task} 的工作树，它现在位于 {path}。", "重新关联: team doctor --fix"],
  DOCUMENTS_IGNORED: [
    "由于规则 {rule}，git 会忽略 {folder}，因此要在那里写文档的计划无法启动。",
    "若要让智能体写到那里，请收窄该规则并提交。",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  "clean.drop": "若要永久丢弃未交付的工作：",
  "doctor.problem": "问题：{summary}",
  "doctor.note": "说明：{summary}",
  "doctor.fixed": "已修复：{summary}",
  "doctor.healthy": "没有妨碍工作的问题。",
  "doctor.withoutHost": "安装宿主之前，任务只能由命令或人来完成。此外没有妨碍工作的问题。",
  "doctor.lastFailure": "上一次 team {command} 失败了：{summary}",
};
