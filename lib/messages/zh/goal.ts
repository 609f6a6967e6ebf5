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
  "plan.heading": "计划：{goal}",
  "plan.questions": "尚未启动任何运行，规划者需要先确认：",
  "plan.initialised": "已初始化 {project} 并提交 .team-orchestrator/。",
  "plan.setup": "每个新工作树的准备命令: {command}",
  "start.others":
    "计划是新的或已改动，因此这是一个新的运行。尚未结束的还有：{runs}。若想修改已有运行的计划，请用 team replan。结束其中一个: team cancel --run {run}",
  "usage.planAndRun": "给出计划以开始，或用 --run 继续，二者只能选一。",
};
