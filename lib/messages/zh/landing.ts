import type * as english from "../en/landing.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  RUN_LANDED: ["{run} 已合入，不再接受新事件。", "查看它的经过: team log --run {run}"],
  SYNC_BUSY: ["以下任务尚在进行，{run} 暂不能同步基线：{tasks}。", "先让它们结束: team run --run {run}"],
  WRONG_BRANCH: ["你当前不在 {run} 可以合入的分支上。", "切换到它的基线: git checkout {branch}"],
  BASE_DIVERGED: [
    "你的分支已被改写，不再包含 {run} 所基于的提交 {commit}。",
    "把它现在的内容合并进运行：team sync --run {run}",
  ],
  LAND_CONFLICT: [
    "{run} 与你的分支在以下文件冲突：{paths}。",
    "把你的分支并入运行，冲突会成为一项任务: team sync --run {run}",
  ],
  LAND_CHANGES_PINS: [
    "合入会改变已复核或已批准的文件：{paths}。",
    "把你的分支并入运行，只有这些文件需要重新确认: team sync --run {run}",
  ],
  LAND_BLOCKED: [
    "你的工作区中有未提交的内容妨碍合入，未做任何改动。",
    "请先提交或移开它们，然后: team land --run {run}",
  ],
  RUN_TOO_OLD: [
    "{run} 由较早的版本启动，那时的运行不支持此操作。",
    "改为推送运行自己的分支: team land --push --run {run}",
  ],
  CHANGE_REFUSED: [
    "这些改动不能并入 {run}，未记录任何内容。",
    "请在原处撤销它们，改为提交到你自己的分支。查看运行: team status --run {run}",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  "run.landed": "已合入",
  "sync.done": "已把基线并入运行。",
  "sync.same": "运行已包含基线的全部提交。",
  "sync.conflicts": "新任务将解决以下文件的冲突：{paths}",
  "land.done": "已把 {run} 合入 {branch}，提交为 {commit}。",
  "land.already": "{run} 已经合入过了。",
  "land.linearHistory":
    '这段历史没有合并提交。要保持这样，请在 .team-orchestrator/project.json 中加入 "landing": { "style": "squash" }。',
};
