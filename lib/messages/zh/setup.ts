import type { Translation } from "../catalogue.ts";
import type * as english from "../en/setup.ts";

export const errors: Translation<typeof english.errors> = {
  BAD_ARGUMENTS: ["这些值不符合该工具或其表单的要求。", "请按详情修正后再次调用该工具。"],
  CANNOT_ASK: [
    "这须由用户决定，但此 MCP 客户端无法显示表单。未记录任何内容。",
    "请向用户展示详情。用户若同意，可在终端执行:",
  ],
  NOT_DECIDED: [
    "用户未同意，或客户端关闭了表单。未记录任何内容。",
    "请等待用户，不要自行再次询问。用户也可以在终端决定:",
  ],
  ANSWER_OUTDATED: ["表单打开期间，其中的内容已变化，因此未记录该答复。", "请再次调用该工具，向用户展示当前内容。"],
  NO_GATE_WAITING: ["{run} 没有等待答复的人工点。", "查看当前状态: team status --run {run}"],
};

export const phrases: Translation<typeof english.phrases> = {
  "mcp.planOrFile": "plan 和 file 必须提供且只能提供一个。",
  "mcp.allowNeeds": "allow 需要一个任务，以及 1 到 {most} 个路径。",
  "form.decision": "你的决定",
  "form.words": "你的意见（驳回时请写明要改什么）",
  "form.answer": "你的答复",
  "form.to": "要退回的任务（可不填）",
  "form.rounds": "追加的返工轮数（默认 1）",
  "form.pins": "你的答复只针对以下文件，摘要为 {digest}：",
  "form.noPins": "它没有固定任何文件。",
  "form.patchCut": "[差异在此截断。上面的命令可显示全部内容。]",
  "form.paused": "{run} 已暂停：{goal}",
  "form.allow": "是否允许 {run} 中 {task} 的第 {attempt} 次尝试再修改以下路径？",
  "form.land": "是否将 {run} 合入 {branch}？其目标：{goal}",
  "form.sync": "是否将你的分支合入 {run}？因此变化的文件须重新复核和确认。其目标：{goal}",
  "form.replan": "是否允许 {run} 改用 {file}（{digest}）中的计划？它比现有计划的要求更宽松：",
  "form.cancel": "是否永久结束 {run}？其工作保留在各自的分支上。其目标：{goal}",
};
