import type * as english from "../en/goal.ts";
import type { Translation } from "../translation.ts";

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
  NO_USUAL_ROLE: ["本项目没有 {class} 类的角色。", "添加常用角色: team init --template default"],
  SEVERAL_USUAL_ROLES: ["多个角色都可以担任 {class}：{roles}。", "请在目标中用 @ 指定其中一个。"],
  NOT_QUICK: ["快速运行只有一名实现者及其复核人，无法安排 {roles}。", "交给规划者安排: team run --goal={goal}"],
  NOT_A_LIST: [
    "{file} 不是计划，从文件名看也不是任务清单或规格说明。",
    "请检查文件名。如果它确实描述了要做的工作，请明确说明: team run --goal={goal}",
  ],
  LIST_NOT_QUICK: ["{file} 是任务清单，只有规划者能读懂它。", "请去掉 --quick: team run {file}"],
  NOTHING_OPEN: [
    "规划者认为 {file} 中没有智能体可做的工作，没有启动任何运行。",
    "若要重做某个条目，请把它标记为未完成。",
  ],
  NOTHING_ASKED: ["规划者对这段原话没有待回答的问题。", "不带回答重新开始: team plan {goal}"],
  PLANNER_FAILED: [
    "{host} 上的规划者未能完成，没有启动任何运行。",
    "排除原因后再次执行同一命令。查看其输出: cat {log}",
  ],
  DRAFT_INVALID: [
    "规划者没有给出可运行的计划，没有启动任何运行。",
    "请把目标说得更具体，或用 --quick 跳过规划。查看其输出: cat {log}",
  ],
};

export const phrases: Translation<typeof english.phrases> = {
  DRAFT_HOST: "{task} 指定的宿主不可用：{why}",
  DRAFT_RUNS: "草案中的任务不能带 run。请为它指定角色，把必须通过的命令写在 checks 中。",
  "usage.goalTwice": "目标只能给一次：作为参数，或使用 --goal。",
  "usage.goalEmpty": "目标为空。",
  "usage.goalOnly": "{option} 只能与目标一起使用，不能用于计划或运行。",
  "plan.label": "规划者",
  "plan.usage": "规划用量：{totals}",
  "plan.heading": "计划：{goal}",
  "plan.questions": "尚未启动任何运行，规划者需要先确认：",
  "plan.initialised": "已初始化 {project} 并提交 .team-orchestrator/。",
  DRAFT_SOURCE: "{task} 缺少 source。请写明它来自清单中的哪个条目。",
  "usage.allAlone": "--all 须与 --land 一起使用，且不能同时给出目标、计划或 --run。",
  "list.goal": "完成 {file} 所描述的工作",
  "plan.takeDirty": "请先提交再执行同一命令，或把它们一并带入: {command} --include-dirty",
  "plan.leftOut": "清单中尚未完成、但未列入计划的条目：",
  "plan.install": "工作树的依赖安装命令: {command}",
  "plan.checks": "每项变更都必须通过: {commands}",
  "plan.noChecks":
    "team 在本项目中没有找到测试命令。可用 --check 指定，或写入 .team-orchestrator/project.json 的 checks。",
  "plan.unknownChecks": "规划者还想把这些命令作为检查。它们不是项目自己的检查，而 team 会在沙箱之外运行它们：",
  "plan.trust": "运行它们吗？（yes/no；{seconds} 秒后视为 no）",
  "plan.suggested":
    "team 不会运行 suggestedChecks，智能体可在自己的沙箱中运行。若要使其生效，请在规划时用 --check 给出，或在计划文件中把它移到 checks。",
  "base.waiting": "动工之前，正在 HEAD 的全新检出中安装并检查。",
  "base.passes": "动工之前，项目的检查已通过。",
  "base.installFailed": "尚未动工，项目在 HEAD 的全新检出中就无法安装：",
  "base.checksFailed": "尚未动工，项目的检查在 HEAD 的全新检出中就已失败：",
  "base.log": "完整输出: cat {log}",
  "base.uncopied":
    "git 忽略了你的这些文件，所以工作树中没有它们。要复制某个文件，请把它这一行加入项目根目录的 .worktreeinclude：",
  "plan.standIn": "本项目使用 {tool}，但 PATH 中没有它。将改用 {standIn}，依赖变化时不会更新锁文件。",
  "base.ask": "要让这次工作修好它们请输入 fix，不做这些检查请输入 skip，直接回车则停止：",
  "base.mend": "没有启动任何运行。请排除原因，或修改 .team-orchestrator/project.json 中的命令，然后再次执行同一命令。",
  "base.orFix": "如果这次工作就是要修好它们: {command}",
  "base.orSkip": "若不做这些检查: {command}",
  "base.fix": "这些检查在动工前就已失败，本次工作必须让它们通过: {commands}",
  "base.skip": "这些检查在动工前就已失败，本次运行不做这些检查: {commands}",
  "mcp.oneWork": "goal、file 和 run 最多只能给一个。",
  "start.others":
    "计划是新的或已改动，因此这是一个新的运行。尚未结束的还有：{runs}。若想修改已有运行的计划，请用 team replan。结束其中一个: team cancel --run {run}",
  "usage.planAndRun": "给出计划以开始，或用 --run 继续，二者只能选一。",
};
