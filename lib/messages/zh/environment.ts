import type * as english from "../en/environment.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  SETUP_FAILED: [
    "准备命令失败，退出码 {exit}：{command}",
    "请修正 .team-orchestrator/project.json 中的 worktrees.setup。查看输出: cat {log}",
  ],
  NOT_INSTALLED: [
    "工作树可能缺少依赖，因为安装失败，退出码 {exit}：{command}",
    "如果项目用别的方式安装，请在 .team-orchestrator/project.json 中设置 worktrees.install。查看输出: cat {log}",
  ],
  TEARDOWN_FAILED: [
    "清理命令失败，退出码 {exit}：{command}",
    "请修正 .team-orchestrator/project.json 中的 worktrees.teardown。查看输出: cat {log}",
  ],
  POST_CHECKOUT_FAILED: [
    "项目的 post-checkout 钩子在新工作树中失败，退出码 {exit}。",
    "该工作树仍会照常使用。查看钩子的输出: cat {log}",
  ],
  SUBMODULE_MISSING: [
    "无法在工作树中检出子模块 {path}。",
    "请先在你的检出目录中获取它，工作树会从那里复制: git submodule update --init --recursive",
  ],
  NO_VIRTUAL_ENV: [
    "工作树没有自己的 Python 环境，因此它的检查可能会导入你检出目录中的代码。",
    "请激活一个能创建虚拟环境的 Python 3 环境。查看当前环境为何不行: {python} -m venv --help",
  ],
  NO_PLACE_FOR_WORKTREES: [
    "无法在 {folder} 中创建工作树，因为你没有写入权限。",
    "请把 .team-orchestrator/project.json 中的 worktrees.directory 设为检出目录之外、你可以写入的文件夹。",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  "environment.noPython": "该命令没有运行：PATH 上没有能为工作树创建虚拟环境的 Python。",
  "pool.size": "工作树池占用 {megabytes} MB，位于 {folder}。清空它: team clean --pool",
  "pool.obstacle": "每个工作树都要自行安装，因为安装结果取决于源代码或所在位置：{path}",
  INSTALL_FAILED: "安装变更后的依赖失败，退出码 {exit}：{command}",
};
