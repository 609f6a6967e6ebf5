import type * as english from "../en/steering.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  NOTHING_TO_TELL: ["没有可转达的话。", '请把话放在引号里: team tell "Your words" --run {run}'],
  NOBODY_TO_TELL: ["{task} 已无事可做，不会再读到这些话。", '去掉任务名: team tell "Your words" --run {run}'],
  QUESTION_CLOSED: ["这个问题已经关闭：有人回答了它，或者智能体不再等待。", "查看现在的问题: team status --run {run}"],
  NOT_ASKING: ["{task} 没有在申请路径或权限，命令里也没有给出路径。", "查看它在问什么: team status --run {run}"],
  WORDS_UNHEARD: ["交接单写好之后，用户对 {task} 又有话说。", "照此修改，然后再次交接: team finish"],
  NOTHING_EDITED: ["没有你的修改可以交给 {run}。", "先取得一个可以修改的目录: team try --run {run}"],
  EDITS_UNREADABLE: [
    "git 无法读入你改动的某些文件，所以什么也没有提交。",
    "删除或修好它指出的文件，然后: team finish --run {run}",
  ],
  SECRET_IN_EDITS: [
    "你的改动中含有机密，所以什么也没有提交。改动仍在原处。",
    "把它删去，然后: team finish --run {run}",
  ],
  SECRET_IN_WORDS: [
    "你的话中含有 {file} 中 {name} 的值。这些话会被提交，所以什么也没有记录。",
    "请去掉该值再说一次。智能体可以在自己那份 {file} 中读到 {name}。",
  ],
  CANNOT_TRY: ["那里没有可运行的程序 {program}。", "取得目录，进去看看: team try"],
  FACT_TYPE: [
    "{task} 的事实 {fact} 只能是 true 或 false，而 {value} 都不是。",
    "给出它的值: team resume --fact {answer} --run {run}",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  "tell.told": "已告知 {tasks}。",
  "tell.answered": "已回答 {task}。",
  "tell.followUp": "已添加 {tasks}，它在已交付的工作上继续。",
  "try.ready": "这个目录里是运行的当前内容。如果做了修改，这样提交: team finish --run {run}",
  "try.edits": "那里修改过: {paths}。提交这些修改: team finish --run {run}",
  "try.behind": "运行已有新进展，而你的修改使这个目录无法跟上。提交修改时会合并两边。",
  "try.handedIn": "已作为你本人的修改提交: {paths}",
  "try.conflicts": "运行也改过 {paths} 的同几行。已添加一个任务来解决冲突。",
  "allow.granted": "{task} 可以继续。",
  "asking.fact": "{task} 提问: {text}",
  "asking.paths": "{task} 申请修改 {paths}: {text}",
  "asking.permission": "{task} 申请使用: {text}",
  "asking.thenPaused": "它会等待 {time}，之后运行将为此暂停。在任何地方都可以这样回答: {command}",
  "asking.thenDenied": "它会等待 {time}，之后视为拒绝。在任何地方都可以这样回答: {command}",
  "asking.promptFact": "你的回答:",
  "asking.promptGrant": "输入 y 表示允许，或者说明应该怎么做:",
  "pause.promptAnswer": "你的回答（直接回车则保持暂停）:",
  "pause.promptFact": "{fact} 的值（直接回车则保持暂停）:",
  "pause.promptResume": "输入 y 继续，输入要对智能体说的话，或输入要退回的任务编号（直接回车则保持暂停）:",
  "question.trueOrFalse": "它只能是 true 或 false，决定这些任务是否执行: {tasks}",
  "question.values": "计划要找的值是: {values}。它决定这些任务是否执行，其他值都会跳过它们: {tasks}",
  "mcp.tellNeeds": "tell 需要用户的原话。",
  "form.tell": "是否以你本人的名义，对 {run}（{goal}）的智能体说下面的话？",
  "form.tellTask": "是否以你本人的名义，对 {run}（{goal}）的 {task} 说下面的话？",
  "form.otherWords": "想改说别的话，请写在这里",
  "form.handIn": "{worktree} 中的以下文件已被修改（{digest}）。是否作为你本人的工作交给 {run}？",
  "form.editsFor": "这些修改的目的",
  "form.remove": "是否从 {folder} 移除 team 的钩子、宿主配置、工作树和本地状态？历史和未交付的工作会保留。",
  "agent.answer": "用户回答:\n{words}",
  "agent.goOn": "用户回答:\n{words}\n\n请继续你的任务，然后重新给出结果。",
  "report.steer": '试用结果: team try --run {run}\n提出更多要求: team tell "你的话" --run {run}',
  "agent.refused": "用户不允许，并且说:\n{words}",
};
