import type * as english from "../en/remote.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  NO_REMOTE: ["此仓库没有远程仓库。", "用 git remote add origin URL 添加一个。查看用法: git remote -h"],
  UNKNOWN_REMOTE: ["没有名为 {remote} 的远程仓库。现有：{known}。", "查看它们的地址: git remote --verbose"],
  SEVERAL_REMOTES: [
    "有多个远程仓库，且都不叫 origin：{known}。",
    "请在 --shared、--push 或 --remote 后指定一个。查看它们的地址: git remote --verbose",
  ],
  REMOTE_UNREACHABLE: [
    "无法连接远程仓库 {remote}，因此这一步没有记录。",
    "等这条命令成功后，再运行原来的命令: git ls-remote --heads {remote}",
  ],
  REMOTE_AWAITED: [
    "无法连接远程仓库 {remote}。智能体继续工作，team 会在十分钟内不断重试。",
    "测试连接: git ls-remote --heads {remote}",
  ],
  RUN_OUT_OF_DATE: [
    "无法连接 {run} 的远程仓库。此克隆只知道上次获取到的状态。",
    "连接恢复后再查看: team status --run {run}",
  ],
  PUSH_UNKNOWN: [
    "推送时与 {remote} 的连接中断，{run} 的这个事件可能已记录，也可能没有。",
    "再次运行同一命令即可查明并继续。先测试连接: git ls-remote --heads {remote}",
  ],
  PUSH_REFUSED: [
    "{run} 未能推送到 {remote}。",
    "解决 git 报告的问题，然后再次运行同一命令。查看远程仓库: git remote --verbose",
  ],
  RUN_MOVED: ["本次推送开始后，另一次推送已移动了 {run}。", "查看它现在的状态: team status --run {run}"],
  RUN_DELETED: [
    "{run} 的分支已从 {remote} 消失。此克隆保留原有内容，不会自行恢复该运行。",
    "如果是误删，请在进度最新的克隆中恢复: git push {remote} team/run/{run}",
  ],
  RUN_REWOUND: [
    "{remote} 上 {run} 的分支缺少此克隆已有的提交，因此不予跟随。",
    "先查看缺少哪些，再恢复分支或开始新的运行: git log --oneline {commit}..{known}",
  ],
  RUN_FORGED: [
    "{remote} 上 {run} 的分支含有违反运行规则的提交 {commit}，因此不予跟随。",
    "请把远程分支重置到它之前的提交。查看是谁提交的: git show --stat {commit}",
  ],
  RUN_NOT_SHARED: [
    "{run} 在 {remote} 上，但启动时没有使用 --shared，只有启动它的克隆才能处理它。",
    "查看它的提交: git log --oneline refs/team/fetched/{run}",
  ],
  RUN_NOT_SERVED: [
    "{run} 来自另一台机器，其计划中含有命令。只有明确指定该运行，这些命令才会在本机执行。",
    "如果你信任它: team work {run}",
  ],
  ROLE_NOT_IN_RUN: ["{run} 没有角色 {role}。现有：{known}。", "查看它的任务: team status --run {run}"],
  LEFT_TO_OTHERS: [
    "{task} 已就绪，但{reason}。此工作进程会等待其他工作进程来领取。",
    '若要在本机运行，请使用 --host，或在 .team-orchestrator/project.json 中设置 "host"。',
  ],
  REMOTE_BASE_MOVED: [
    "{remote} 上的 {branch} 改动了 {run} 的文件，在那里合并的结果将与评审过的内容不同。",
    "把它并入运行，只有这些文件需要重新确认: team sync --base {commit} --run {run}",
  ],
  BEHIND_SHARED_BASE: [
    "{run} 所基于的提交还不在你的分支上。",
    "先拉取或合并该提交，再重新合入: git merge --no-edit {commit}",
  ],
  MERGED_ON_REMOTE: [
    "{run} 已合并到 {remote} 上的 {branch}。",
    "在该分支上获取它: git pull --ff-only {remote} {branch}",
  ],
  WORKFLOW_TOKEN_NEEDED: [
    "{run} 修改了 .github/workflows 下的文件，而用于 {remote} 的令牌没有这项权限。",
    "请使用可写 Workflows 的令牌推送；若用自带的工作流，请把它存为机密 TEAM_PUSH_TOKEN。或在你自己的机器上完成该任务: team work {run}",
  ],
  REMOTE_BRANCH_IN_THE_WAY: [
    "运行使用 team/run/ 下的分支，而 {remote} 上名为 team 或 team/run 的分支使其无法创建。",
    "请在服务器上给该分支改名，或改用其他远程仓库。查看该分支: git ls-remote --heads {remote} team team/run",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  "start.shared": "已共享到 {remote}。在任意克隆中加入: team work {run}",
  "remote.silent": "远程仓库已有 {seconds} 秒没有响应。",
  "usage.oneRun": "请指定要处理的那一个运行。计划中含有命令，因此工作进程从不自行选择。",
  "usage.sharedNeedsPlan": "运行只能在启动时共享，因此 --shared 需要计划或目标。加入已有的运行: team work RUN",
  "usage.pushAndSquash": "使用 --push 时由服务器合并，请在那里选择压缩合并。",
  "push.done": "{branch} 已在 {remote} 上，可以发起拉取请求。",
  "push.noBase": "{remote} 上没有该运行的起始分支，因此未试合并。",
  "push.unpushed": "拉取请求还会包含 {remote} 上的 {base} 所没有的你的提交：{count} 个",
  "push.description": "描述文件：{file}",
  "push.open": "在 GitHub 上: {command}",
};
