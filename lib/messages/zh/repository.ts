import type * as english from "../en/repository.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  DISK_FULL: ["磁盘已满，未记录任何内容。", "腾出空间后再次运行同一命令。"],
  NOT_WRITABLE: ["有文件或目录无法读写，未记录任何内容。", "修正上述路径的权限后再次运行同一命令。"],
  LOCK_BUSY: ["进程 {pid} 正在做同一件事，并占用着 {lock}。", "查看它在做什么: ps -p {pid}"],
  GIT_MISSING: ["PATH 中找不到 git。", "请安装 git 2.39 或更新的版本。"],
  GIT_FAILED: ["git {command} 失败。", "处理 git 报告的问题后再次运行同一命令。"],
  GIT_LOCKED: ["另一个 git 进程正占用 {lock}，或在占用时意外退出。", "查明是哪种情况: team doctor"],
  NOT_A_REPOSITORY: ["{folder} 不在 git 工作区内。", "请进入你的项目，或把当前目录建成仓库: git init"],
  NO_IDENTITY: [
    "git 不知道你是谁，而每个事件都是一次提交。",
    '设置身份: git config user.name "你的名字" && git config user.email you@example.com',
  ],
  OBJECT_MISSING: ["仓库缺少对象 {oid}。", "如果是浅克隆，请取回完整历史: git fetch --unshallow"],
  BAD_OBJECT: ["树对象 {oid} 格式有误。", "检查仓库: git fsck"],
  UNKNOWN_REVISION: ["{revision} 不是本项目的提交。", "查看最近的提交: git log --oneline --all -20"],
  NOT_INITIALISED: ["这个仓库还没有 team 项目。", "创建项目: team init"],
  FOREIGN_PROJECT: ["状态目录属于另一个仓库的项目 {project}。", "为本仓库建立自己的身份: team init"],
  UNKNOWN_TEMPLATE: ["没有模板 {name}。现有模板：{known}。", "使用默认模板: team init"],
  RUN_CHECKED_OUT: [
    "{run} 的分支正在 {folder} 中检出，事件无法推进它。",
    "释放该分支: git -C {folder} switch --detach",
  ],
  BARE_REPOSITORY: ["{folder} 是裸仓库，没有检出任何文件。", "请进入它的某个工作区。列出工作区: git worktree list"],
  PROJECT_ON_OTHER_BRANCH: [
    "当前检出的内容里没有 team 项目，但分支 {branch} 上有。",
    "运行 team init 可在这里使用同一个项目。或者切换回去: git switch {branch}",
  ],
  BRANCH_IN_THE_WAY: [
    "运行使用 team/run/ 和 team/work/ 下的分支，而你的分支 {branch} 使 git 无法创建它们。",
    "请给它改名，其提交和上游不变: git branch -m {branch} {branch}-branch",
  ],
  REPOSITORY_MOVED: [
    "{folder} 是某个仓库的工作树，但 {gitDir} 已不存在。",
    "如果仓库被移动过，请到它的新位置运行: team doctor --fix",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  "init.committed": "已创建 {project} 并提交：",
  "init.unchanged": "{project} 已经设置好了。",
  "init.next": "下一步: team run --help",
  "init.detected": "检测到 {tools}。如需更改，请编辑 .team-orchestrator/project.json：",
  "init.install": "每个工作树的安装命令: {command}",
  "init.check": "检查工作所用的命令: {command}",
  "init.noChecks": '没有找到测试或 lint 命令。请在 "checks" 中写明。',
  "init.linearHistory":
    '这段历史没有合并提交。要保持这样，请在 .team-orchestrator/project.json 中把 landing.style 设为 "squash"。',
};
