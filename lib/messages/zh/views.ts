import type * as english from "../en/views.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  HISTORY_MISSING: [
    "本克隆缺少 {run} 的事件（例如经过压缩合并，或是浅克隆），因此无法显示。",
    "如果远程仓库有该运行的分支或完整历史，请先获取。查看这里已知的内容: team status --run {run}",
  ],
  UNKNOWN_PINS: [
    "{task} 从未显示过摘要以 {digest} 开头的固定内容。摘要至少需要 8 个字符。",
    "查看上次答复以来的改动: team diff {task} --run {run}",
  ],
  FILE_TOO_LARGE: ["{path} 超过 {most} MB，太大，无法显示。", "用 git 读取: git cat-file blob {oid}"],
};

export const phrases: Translation<typeof english.phrases> = {
  "since.words": "上次的意见：",
  "since.changed": "自{when}以来的改动：",
  "since.unchanged": "自{when}以来没有任何改动。",
  "since.approved": "上次批准",
  "since.rejected": "上次驳回",
  "since.pass": "上次通过",
  "since.rework": "上次要求返工",
  "since.shown": "之前显示",
  "stat.added": "新增",
  "stat.deleted": "已删除",
  "stat.renamed": "已重命名",
  "stat.generated": "生成的文件",
  "stat.lock": "锁文件",
  "stat.large": "大文件",
  "stat.binary": "二进制",
  "stat.mode": "权限 {before} → {after}",
  "stat.total": "改动文件数：{count}，+{added} −{removed}",
  "column.change": "改动",
  "stat.leftOut": "内容过多，这里不显示。可用 team diff --run {run} 查看",
  "stat.none": "没有文件改动。",
};
