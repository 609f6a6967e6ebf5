import type * as english from "../en/dispatch.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  RUN_BUSY: ["进程 {pid} 已在调度 {run}。", "查看进度: team status --run {run}"],
};

export const phrases: Translation<typeof english.phrases> = {
  "idle.claimed": "{task} 已在本克隆中认领，仍未完成，位于 {worktree}",
  "idle.refused": "{task} 的成果被拒绝，仍保留在 {worktree}",
  "idle.log": "智能体的输出：{log}",
  "idle.allow": "接受范围之外的文件: {command}",
  "idle.finish": "交接: {command}",
  "idle.release": "放弃: {command}",
  "idle.movedBase": "{branch} 上有该运行看不到的提交。如果它们能解决此问题，请先合入: team sync --run {run}",
  "progress.started": "已开始（{host}）",
  "progress.finishing": "正在检查成果",
  "progress.stopped": "已停止",
  "progress.failed": "失败",
  "progress.refused": "被拒绝",
  "progress.outdated": "重新开始",
  "progress.files": "改动文件数：{count}",
  "progress.reworked": "退回 {tasks}",
  "report.files": "交付的文件：",
  "report.deleted": "已删除",
  "report.verdicts": "复核结论：",
  "report.approvals": "人工答复：",
  "report.unresolved": "未解决事项：",
  "report.denied": "被拒绝的工具调用：",
  "report.more": "……另有 {count} 项",
  "report.interrupted": "已中断。智能体已停止，其工作已保存。",
  "report.heldElsewhere": "{tasks} 由他人认领，没有其他就绪的任务。",
  "report.unassigned": "已就绪，但这里没有能执行它们的宿主：",
};
