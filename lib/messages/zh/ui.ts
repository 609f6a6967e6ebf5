import type * as english from "../en/ui.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  PORT_UNAVAILABLE: ["端口 {port} 已被占用，或你无权使用。", "让 team 自选一个空闲端口：team ui"],
  REQUEST_REFUSED: ["这个请求不是来自仪表盘自己的链接。", "请打开 team ui 输出的完整链接。每次启动都会生成新链接。"],
  QUESTION_CHANGED: [
    "{run} 现在问的已不是刚才显示的问题。没有记录任何内容。",
    "查看它现在的问题：team status --run {run}",
  ],
  DRAFT_UNDER_WAY: ["仪表盘正在为另一个目标起草计划。", "请先在“新目标”里运行或放弃它，然后重试。"],
  DRAFT_MOVED_ON: ["草案现在问的已不是这个问题。没有做任何事。", "请在“新目标”里查看它现在的问题。"],
  BAD_REQUEST: ["仪表盘无法读取这个请求。", "请刷新页面后重试。"],
  OUTPUT_EXISTS: ["{file} 已存在，因此未作改动。", "请换一个文件名，或加上 --force 替换它。查看其内容: cat {file}"],
  OUTPUT_IS_FOLDER: ["{file} 是一个目录。", "请给 --output 一个文件名。"],
};

export const phrases: Translation<typeof english.phrases> = {
  "span.seconds": "{seconds} 秒",
  "span.minutes": "{minutes} 分 {seconds} 秒",
  "span.hours": "{hours} 小时 {minutes} 分",

  "heading.tasks": "任务",
  "heading.reviews": "评审",
  "heading.approvals": "审批",
  "heading.files": "文件",
  "heading.unresolved": "未解决",
  "heading.changes": "改动",
  "column.task": "任务",
  "column.role": "角色",
  "column.state": "状态",
  "column.attempt": "尝试",
  "column.outcome": "结论",
  "column.summary": "摘要",
  "column.by": "经手人",
  "column.words": "原话",
  "column.where": "出处",
  "column.file": "文件",

  "graph.stage": "阶段 {number}",
  "graph.failed": "失败",
  "graph.reworkTo": "返工至 {task}",
  "usage.port": "--port 最大为 65535，不能是 {value}。",
  "usage.watchJson": "--watch 会多次输出，而 --json 只输出一个值。请二选一。",
  "watch.footer": "正在跟踪运行，按 Ctrl-C 停止。",
  "ui.serving": "仪表盘地址：{url}\n持有此链接的人都能以你的身份启动智能体、批准和合入。按 Ctrl-C 停止。",
  "ui.wrote": "已写入 {file}",
  "ui.checkRecord": "在任意克隆中核验这份记录：",
  "ui.progress": "已完成 {done} / {total}",

  "diff.noNewline": "文件末尾没有换行",

  "picker.title": "呼叫角色",
  "diff.wholeChange": "全部改动：",
  "usage.ending": "此命令不能生成 {ending} 文件。可以生成：{known}",
};
