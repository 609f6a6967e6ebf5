import type { Translation } from "../catalogue.ts";
import type * as english from "../en/roles.ts";

export const errors: Translation<typeof english.errors> = {
  ROLE_NOT_RESOLVED: ["{role} 没有唯一对应的角色。", "列出角色: team roles"],
};

export const phrases: Translation<typeof english.phrases> = {
  KEY_REPEATED: "键 {key} 出现了两次，请只保留一个。",
  KEY_INDENTED: "{key} 有缩进，会被当成上一行的一部分。请顶格书写。",
  KEY_EXPECTED: "文件头的每一行应为 key: value，这一行不是。",
  FRONT_MATTER_NOT_FIRST: "文件头必须在最前面。请把注释移到它的下方。",
  ROLE_LINKED_OUTSIDE: "这是指向项目之外的链接。请把智能体文件复制进项目。",
  ROLE_FILE_CLOSED: "无法打开该文件。请检查它的权限或链接目标。",
  ROLE_UNREADABLE: "角色 {role} 无法使用。{why}",
  AMBIGUOUS_ROLE: "{role} 可能指：{candidates}。请指明其中一个。",
  HANDOFF_NOT_ALLOWED:
    "{need} 交接给 {task}，但 {from} 的 handoff_to 只允许 {allowed}，不含 {to}。请更换角色，或在两者之间加一个人工点。",
  "roles.known": " 现有角色：{roles}。",
  "roles.mentionAsText": " 如果它只是普通文字，请加上反引号：`@{name}`",
  "roles.nobody": "（无）",
};
