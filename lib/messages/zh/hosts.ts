import type { Translation } from "../catalogue.ts";
import type * as english from "../en/hosts.ts";

export const errors: Translation<typeof english.errors> = {
  NO_HOST: [
    "没有智能体能接下这个目标：{why}",
    "请安装 Claude Code 或 Codex，或在 .team-orchestrator/project.json 中指定其他宿主。",
  ],
  PLAN_OR_GOAL: [
    "文件 {text} 不存在；它很像文件名，因此不会被当作目标。",
    "请检查路径。如果它确实是目标，请明确指出: team run --goal={text}",
  ],
  PLAN_EXISTS: ["{file} 已存在，草案不会覆盖文件。", "请换一个名字，或先查看它: cat {file}"],
  GOAL_ROLES: ["目标中提到的角色无法确定。", "查看现有角色: team roles"],
  NO_USUAL_ROLE: [
    "没有名为 {class} 的角色，该类别下也没有唯一可代替的角色。",
    "添加常用角色: team init --template default",
  ],
  NOT_QUICK: ["快速运行只有一名实现者及其复核人，无法安排 {roles}。", "交给规划者安排: team run --goal={goal}"],
  NOTHING_ASKED: ["规划者对这段原话没有待回答的问题。", "不带回答重新开始: team plan {goal}"],
  PLANNER_FAILED: [
    "{host} 上的规划者未能完成，没有启动任何运行。",
    "排除原因后再次执行同一命令。查看其输出: cat {log}",
  ],
  DRAFT_INVALID: [
    "规划者没有给出可运行的计划，没有启动任何运行。",
    "请把目标说得更具体，或用 --quick 跳过规划。查看其输出: cat {log}",
  ],
  COST_UNKNOWN: ["{host} 不报告费用，它的工作不计入预算。", "如需同时限制它，请加上 --token-budget N。"],
  BIND_REFUSED: ["无法在 {run} 中这样绑定 {role}：{why}", "查看成员: team bind --run {run}"],
};

export const phrases: Translation<typeof english.phrases> = {
  ANSWER_MISSING: "智能体结束时没有给出结果。结果必须以结构化输出给出，并包含必填的键。",
  DOCUMENT_FORM: "每份文档都需要 path 和 content，且两者都是文本。",
  DOCUMENT_PLACE: "无法写入 {path}：它是文件夹、含有控制字符，或路径经过链接或文件。",
  DOCUMENT_UNASKED: "此任务的结果不接收文档，因此没有写入 {path}。",
  DRAFT_HOST: "{task} 指定的宿主不可用：{why}",
  DRAFT_RUNS: "草案中的任务不能带 run。请为它指定角色，把必须通过的命令写在 checks 中。",

  "hosts.none": "未设置宿主，PATH 上也找不到 {hosts} 中的任何一个",
  "hosts.unknown": "project.json 中没有宿主 {host}。{hint}",
  "hosts.noCommand": "宿主 {host} 在 project.json 中没有 command",
  "hosts.notInstalled": "找不到程序 {program}",
  "hosts.noSessions": "{host} 没有 team 可以恢复的会话",
  "hosts.byHand": "解决后再次运行，或手动处理其中一项: {command}",
  "hosts.retrying": "{seconds} 秒后重试：{failure}",
  "hosts.sentBack": "已退回：{reason}",
  "budget.dollars": "智能体已用 {spent} 美元，上限为 {limit} 美元。",
  "budget.tokens": "智能体已用 {spent} 个 token，上限为 {limit} 个。",

  "usage.goalTwice": "目标只能给一次：作为参数，或使用 --goal。",
  "usage.goalEmpty": "目标为空。",
  "usage.goalOnly": "{option} 只能与目标一起使用，不能用于计划或运行。",
  "usage.bindClash": "{one} 和 {other} 不能同时使用。",
  "plan.label": "规划者",
  "plan.heading": "计划：{goal}",
  "plan.questions": "尚未启动任何运行，规划者需要先确认：",
  "plan.initialised": "已初始化 {project} 并提交 .team-orchestrator/。",
  "plan.setup": "每个新工作树的准备命令: {command}",

  "member.otherProject": "{role} 的成员属于 {project}。更换成员: {command}",
  "member.otherRun": "{role} 的成员绑定在 {run}。该运行结束后重新绑定: {command}",
  "member.otherHost": "{role} 的成员在 {host} 上，而任务要求 {wanted}",
  "member.noHost": "{role} 的成员的宿主不可用：{why}",
  "member.busy": "{role} 的成员正忙于 {task}",
  "member.open": "{role} 的成员正忙：进程 {pid} 打开着它的会话",
  "member.missing": "{host} 已没有 {role} 的会话。更换成员: {command}",
  "bind.notInRun": "该运行没有此角色的任务",
  "bind.noHelpers": "该运行所依据的授权不允许使用临时助手",
  "bind.standing": "它已有固定成员，临时助手不能替代。请先移除该成员",
  "bind.otherHost": "它的成员在 {host} 上。可用 --new 更换",
  "bind.runOpen": "它的成员绑定在尚未结束的 {run}",
  "bind.noSession": "本机的 {host} 没有会话 {session}",
  "bind.otherProject": "该会话属于另一个项目",
  "bind.otherRole": "该会话属于角色 {role}",
  "bind.helper": "该会话曾是另一次运行的临时助手",
  "bind.standingKind": "固定",
  "bind.temporaryKind": "临时",
  "bind.unopened": "（尚无会话）",
  "bind.idle": "空闲",
  "bind.nobody": "{run} 中没有角色绑定成员，每次尝试都使用新会话。",
};
