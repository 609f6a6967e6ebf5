import type * as english from "../en/hosts.ts";
import type { Translation } from "../translation.ts";

export const errors: Translation<typeof english.errors> = {
  COST_UNKNOWN: ["{host} 不报告费用，它的工作不计入预算。", "如需同时限制它，请加上 --token-budget N。"],
  HOST_LOGGED_OUT: ["{host} 尚未登录，智能体无法启动。", "登录: {command}"],
  HOST_UNTRUSTED: [
    "{host} 不信任 {folder}，它的智能体将无法使用 team 的工具。",
    "在该文件夹中启动它一次，并选择信任：{host}",
  ],
  SANDBOX_MISSING: [
    "{host} 的沙箱需要 bubblewrap 和 socat。没有沙箱时，智能体只能运行列出的命令，且这些命令不受隔离。",
    "请安装两者。在 Debian 或 Ubuntu 上: sudo apt-get install bubblewrap socat",
  ],
  SANDBOX_FAILED: [
    "{host} 的沙箱在这里无法启动。没有沙箱时，智能体只能运行列出的命令，且这些命令不受隔离。",
    "它无法在另一个沙箱内启动，Linux 禁用用户命名空间时也不行。参见 https://code.claude.com/docs/en/sandbox-troubleshooting",
  ],
  BIND_REFUSED: ["无法在 {run} 中这样绑定 {role}：{why}", "查看成员: team bind --run {run}"],
};

export const phrases: Translation<typeof english.phrases> = {
  ANSWER_MISSING: "智能体结束时没有给出结果。结果必须以结构化输出给出，并包含必填的键。",
  DOCUMENT_FORM: "每份文档都需要 path 和 content，且两者都是文本。",
  DOCUMENT_PLACE: "无法写入 {path}：它是文件夹、含有控制字符，或路径经过链接或文件。",
  DOCUMENT_UNASKED: "此任务的结果不接收文档，因此没有写入 {path}。",

  "hosts.none": "未设置宿主，PATH 上也找不到 {hosts} 中的任何一个",
  "hosts.unknown": "project.json 中没有宿主 {host}。{hint}",
  "hosts.noCommand": "宿主 {host} 在 project.json 中没有 command",
  "hosts.notInstalled": "找不到程序 {program}",
  "hosts.noSessions": "{host} 没有 team 可以恢复的会话",
  "hosts.byHand": "解决后再次运行，或手动处理其中一项: {command}",
  "hosts.retrying": "{seconds} 秒后重试：{failure}",
  "hosts.sentBack": "已退回：{reason}",
  "hosts.limit": "{host} 已达到用量上限，等待至 {time}",
  "hosts.strayArgs": "宿主 {host} 在 project.json 中有 args，但只有 acp 类型接受它",
  "hosts.newSession": "{host} 无法继续先前的会话，因此从现有文件开始新会话",
  "hosts.lostSession": "智能体无法在此文件夹中继续它的会话。",
  "hosts.leftEarly": "{program} 在本轮结束前就退出了。",
  "hosts.noGreeting": "该程序没有按 Agent Client Protocol 作出应答。",
  "hosts.stoppedFor": "智能体提前停止：{reason}",
  "hosts.noModelChoice": "此智能体不提供模型选项，因此无法使用 {model}。请改在宿主的 args 中指定。",
  "hosts.logIn": "智能体尚未登录。请手动启动一次 {program} 并登录。",
  "hosts.denied": "被拒绝：{call}",
  "request.question": "提问：{question}",
  "request.paths": "智能体请求修改 {paths}：{reason}\n允许: {command}",

  "agent.denied": "此调用被拒绝，也没有人可以批准它。请使用已告知你的命令，或 team 服务器的工具。",
  "agent.acpRules":
    "调用若被告知已取消或已拒绝，那是上述规则所致，并非有人叫停，请换一种做法继续。命令行可以使用管道、&& 和重定向，但不能使用循环、here 文档、变量或工作目录之外的路径。\n\n你的最后一条消息必须以结构化输出结尾：一个符合下列 schema 的 JSON 对象。",
  "agent.carryOn": "请继续你的任务，并照旧以结构化输出结束。",
  "agent.answerFollows": "这需要一些时间。请现在结束本轮，不要给出结果。答复会作为下一条消息发给你。",
  "agent.lateAnswer": "你对 {tool} 的调用已有答复：\n\n{answer}\n\n请继续你的任务。",
  "agent.editDenied": "此次编辑被拒绝。{why}",
  "agent.outsideWorktree": "{path} 在你的工作目录之外。",
  "agent.beyondRole": "你的角色不能编辑 {path}。",
  "agent.mayRequest": "如果任务需要它，请用 request_paths 申请。",
  "agent.granted": "你现在可以修改：{paths}",
  "agent.pathsAsked":
    "已就 {paths} 询问用户，但用户可能不在。请先完成任务的其余部分，再调用一次此工具。如果仍未获准且缺少它们无法完成，请以 blocked 结论给出结果。你的文件会保留。",
  "agent.asked":
    "已询问用户。答复会写在你的下一份任务单上，你的文件会保留。请先完成不依赖答复的部分，再以 blocked 结论给出结果。",
  "agent.noChecks": "此任务和项目都没有检查。",
  "agent.checkPassed": "通过：{command}",
  "agent.checkFailed": "失败：{command}",
  "agent.leftByChecks": "检查写入了 {paths}。只有你亲自写入或 touch 它们，它们才会被交接。",
  "agent.installed": "依赖已安装。",
  "agent.nothingToInstall": "此项目没有安装命令。",

  "budget.dollars": "智能体已用 {spent} 美元，上限为 {limit} 美元。",
  "budget.tokens": "智能体已用 {spent} 个 token，上限为 {limit} 个。",

  "usage.bindClash": "{one} 和 {other} 不能同时使用。",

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
