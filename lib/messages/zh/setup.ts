import type * as english from "../en/setup.ts";
import type { Translation } from "../translation.ts";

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

  SETTINGS_UNREADABLE: ["无法安全地修改 {file}。未写入任何内容。", "请修正上面指出的行，再重新执行同一命令。"],
  TOML_BY_HAND: [
    "{file} 中 MCP 服务器的写法无法就地修改。未写入任何内容。",
    "请手动添加或删除名为 team 的服务器，再重新执行同一命令。",
  ],
  SETUP_OUTSIDE: [
    "{file} 指向本项目之外的 {target}。未写入任何内容。",
    "请把该链接换成项目自己的文件或目录，再重新执行同一命令。",
  ],
  NOT_A_TOOL_CALL: ["输入不是 JSON 格式的工具调用。", "查看用法: team guard --help"],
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

  SETTINGS_SYNTAX: "此处有语法错误（{cause}）。",
  SETTINGS_SHAPE: "{where} 必须是 JSON {type}。",
  SETTINGS_KEY_TWICE: "键 {key} 出现了两次。",
  MARKERS_UNPAIRED: "必须有一行 {begin} 且其后有一行 {end}，或两者都没有。",
  FILE_KEPT: "该文件由你编写或修改过，保持不变。删除它之后，team setup 会重新生成。",
  ENTRY_KEPT: "{where} 中已有并非 team setup 添加的 team 条目，保持不变。",
  PROGRAM_NOT_FOUND: "{host} 将找不到程序 {program}。请把它加入 PATH，或指定它: team setup {host} --program PATH",
  READ_ONLY_AGENT: "{agent} 的角色不修改任何文件。如需交付文档，请写在回复中。",
  OUTSIDE_WORKTREE: "{path} 不在本次尝试的工作树中。请在 {worktree} 中工作。",
  "guard.denied": "team 拒绝了这次修改。请勿改用其他方式修改。",
  "setup.created": "新建",
  "setup.updated": "更新",
  "setup.removed": "删除",
  "setup.done": "已配置 {host}：",
  "setup.undone": "已移除 {host} 的配置：",
  "setup.dryRun": "未写入任何内容。{host} 将有以下变化：",
  "setup.current": "{host} 的配置已是最新。",
  "setup.nothing": "没有可移除的 {host} 配置。",
  "setup.commit": "请提交这些改动：智能体的工作树和其他克隆只能看到已提交的内容。",
  "setup.next.claude": "在此启动 Claude Code，批准名为 team 的 MCP 服务器，然后输入: /team-manager 你的需求",
  "setup.next.codex":
    "在此启动 Codex 并信任本项目。用 /hooks 信任该钩子，否则 Codex 会跳过它。然后输入: $team-manager 你的需求",
  "setup.next.gemini": "在此启动 Gemini CLI，信任该目录，启用新的智能体，并让它使用 team-manager 技能。",
  "setup.next.workbuddy": "在 WorkBuddy 中打开此文件夹，信任名为 team 的 MCP 服务器，然后让它使用 team-manager 技能。",
  "setup.next.opencode": "在此启动 opencode，并让它使用 team-manager 技能。",
};
