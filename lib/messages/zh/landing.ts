import type * as english from "../en/landing.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  RUN_LANDED: ["{run} 已合入，不再接受新事件。", "查看它的经过: team log --run {run}"],
  SYNC_BUSY: ["以下任务尚在进行，{run} 暂不能同步基线：{tasks}。", "先让它们结束: team run --run {run}"],
  WRONG_BRANCH: ["你当前不在 {run} 可以合入的分支上。", "切换到它的基线: git checkout {branch}"],
  BASE_GONE: ["已经没有可供 {run} 合入的分支。", "从它所基于的提交新建一个: git switch --create {branch} {commit}"],
  PROJECT_DROPPED: [
    "你的分支上已没有项目设置，缺少它们 {run} 无法合入。",
    "把它们恢复回来: git checkout {commit} -- :/.team-orchestrator ':!/.team-orchestrator/*/RUN-*' && team init",
  ],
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
    "{run} 由较早的版本启动，那时的运行不接受人的留言或改动，也不支持 --branch。",
    "它仍可照原样完成、合入或推送。查看下一步: team status --run {run}",
  ],
  CHANGE_REFUSED: [
    "这些改动不能并入 {run}，未记录任何内容。",
    "请在原处撤销它们，改为提交到你自己的分支。查看运行: team status --run {run}",
  ],
  RUN_REVERTED: [
    "{run} 合入后已被撤销，因此已经结束。",
    "要重做，请再次运行它的目标或计划。查看它的经过: team log --run {run}",
  ],
  RUN_MOVED_ON: ["{run} 在检查期间发生了变化，未合入任何内容。", "继续它: team run --land --run {run}"],
  LAND_CHECKS_FAILED: [
    "{run} 与分支合在一起时检查未通过，未合入任何内容。运行已并入该分支，并将修复这一失败。",
    "让它修复并合入: team run --land --run {run}",
  ],
  LAND_UNCHECKED: [
    "合入 {run} 需要以下检查。它们会在本机执行它的代码，而此克隆尚未同意为它工作。",
    "如果你信任这次运行: team run --land --run {run}",
  ],
  LAND_MESSAGE_REFUSED: [
    "项目的 {hook} 钩子拒绝了合入的提交说明，未合入任何内容。",
    '请给出它接受的说明，例如: team land --run {run} -m "chore: land the run"',
  ],
  BASE_UNPUSHED: [
    "{run} 需要并入你的分支。它已发布，这会连带发布只有此克隆才有的提交。",
    "请先推送它们，或者同意这样做: team sync --run {run}",
  ],
  UPSTREAM_AHEAD: [
    "你的分支的上游有 {count} 个尚未拉取的提交，检查不包含它们。",
    "推送前请先拉取，并对结果运行测试: git pull --rebase",
  ],
  BAD_BRANCH_NAME: [
    "{branch} 不能作为 {run} 的拉取请求分支。",
    "请换一个名字: team land --push --branch {other} --run {run}",
  ],
  BRANCH_TAKEN: [
    "远程分支 {branch} 含有 {run} 无法接续的提交，未推送任何内容。",
    "请换一个新名字: team land --push --branch {other} --run {run}",
  ],
  PULL_REQUEST_WAITS: [
    "{run} 已并入 {branch} 上的内容，再次推送前还有工作或复核要做。",
    "继续它: team run --run {run} && team land --push --run {run}",
  ],
  HOLDS_DROPPED_COMMITS: [
    "{run} 的分支含有基线已丢弃的提交，推送会把它们带回来。",
    "只推送它的改动: team land --push --branch {branch} --run {run}",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  "run.landed": "已合入",
  "sync.done": "已把基线并入运行。",
  "sync.same": "运行已包含基线的全部提交。",
  "sync.conflicts": "新任务将解决以下文件的冲突：{paths}",
  "land.done": "已把 {run} 合入 {branch}，提交为 {commit}。",
  "land.already": "{run} 已经合入过了。",
  "run.reverted": "已撤销",
  "land.checking": "正在检查 {run} 与分支合并后的结果：{commands}",
  "queue.landed": "{run} 已合入。",
  "queue.syncing": "分支已有新提交，{run} 正在将其并入。",
  "queue.mending": "{run} 与分支合并后检查未通过，先让出位置去修复。",
  "land.install": "本次运行修改了 {paths}，你的检出可能需要重新安装依赖。",
  "land.mendAlone": "以下检查在本次运行的文件上未通过，因此无法合入。请让它们通过。",
  "land.mendTogether":
    "本次运行的工作与基线上较新的提交合在一起后，以下检查未通过，因此无法合入。你的文件已包含这些提交（git log -p {range}）。请让工作与它们相容，不要撤销它们。",
  "land.checked": "以下检查在合并后的文件上通过：{commands}",
  "land.failingBefore": "以下检查未通过，合入之前也是如此：{commands}",
  "land.dropped-commits": "它是单个提交，因为运行的历史含有基线已丢弃的提交。",
  "land.pull-rebase": "它是单个提交，因为你用变基方式拉取，那样会再次遇到运行已解决的冲突。",
  "land.keepMerge": "这次运行解决过冲突，普通的变基会再次遇到它们。请这样拉取: git pull --rebase=merges",
  "push.runBranch": "这是运行自己的分支，不接受其他提交。如需可以提交的分支，请加上 --branch NAME。",
  "queue.empty": "没有未结束的运行。",
  "queue.held": "{run} 未能合入。",
  "queue.total": "{count} 次运行中已合入 {landed} 次。",
  "usage.squashAndMerge": "--squash 和 --merge 只能选一个。",
  "usage.branchNeedsPush": "--branch 指定的是 --push 要推送的分支。",
  "usage.pushNeedsBranch": "运行自己的分支会原样推送。要使用 --squash 或 --message，请加上 --branch NAME。",
};
