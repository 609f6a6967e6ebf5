import type { Translation } from "../catalogue.ts";
import type * as english from "../en/roles.ts";

export const errors: Translation<typeof english.errors> = {
  ROLE_NOT_RESOLVED: ["{role} 没有唯一对应的角色。", "列出角色: team roles"],

  NOT_AUTHORIZED: ["没有持续授权允许 Manager 自行这样做。", "请询问用户。查看如何记录其答复: team auth --help"],
  GRANT_WORDS_NEEDED: ["授权需要用户的原话及其出处。", "请给出 --quote 和 --ref，参见示例: team auth --help"],
  UNKNOWN_GRANT: ["账本中没有授权 {grant}。", "列出授权: team auth list"],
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

  NO_GRANT: "本项目没有持续授权。",
  GRANT_REVOKED: "{grant} 已被 {by} 撤销。",
  GRANT_LACKS_ROLE: "{grant} 不包含角色 {role}。",
  GRANT_ROLE_GREW: "角色 {role} 的工具或类别已超出授予 {grant} 时的范围。",
  GRANT_LACKS_ACTION: "{grant} 不包含动作 {action}。",
  GRANT_LACKS_HELPERS: "{grant} 不允许使用临时助手。",
  "auth.blocked": "未获授权：{why} 参见 team auth list。",
  "auth.isStanding": "{grant} 有效",
  "auth.isRevoked": "{grant} 已撤销",
  "auth.grantedBy": "{by} 于 {date} 授予",
  "auth.revokedBy": "{by} 于 {date} 撤销",
  "auth.roles": "角色：{roles}",
  "auth.actions": "动作：{actions}",
  "auth.withHelpers": "固定成员与临时助手均可",
  "auth.withoutHelpers": "仅限固定成员",
  "auth.saved": "自下一次认领起生效。如需与其他克隆共享，请提交 {file}。",
  "auth.alreadyGranted": "该授权已涵盖所请求的范围，未新增记录。",
  "auth.nothingToRevoke": "没有可撤销的有效授权。",
  "usage.notAChoice": "{word} 不是以下之一：{choices}。{hint}",
  "usage.revokeWhole": "授权只能整体撤销。请先撤销，再授予要保留的部分。",
};
