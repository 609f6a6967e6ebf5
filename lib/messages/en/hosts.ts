export const errors = {
  COST_UNKNOWN: [
    "{host} reports no cost, so its work does not count against the budget.",
    "To limit it too, add --token-budget N.",
  ],
  HOST_LOGGED_OUT: ["{host} is not logged in, so no agent can start.", "Log in: {command}"],
  HOST_UNTRUSTED: [
    "{host} does not trust {folder}, so its agents would lack the tools of team.",
    "Start it once in that folder, and answer that you trust it: {host}",
  ],
  SANDBOX_MISSING: [
    "The sandbox of {host} needs bubblewrap and socat. Without it, agents may run only listed commands, and those are not confined.",
    "Install both. On Debian or Ubuntu: sudo apt-get install bubblewrap socat",
  ],
  SANDBOX_FAILED: [
    "The sandbox of {host} cannot start here. Without it, agents may run only listed commands, and those are not confined.",
    "It cannot start inside another sandbox, or where Linux forbids user namespaces. See https://code.claude.com/docs/en/sandbox-troubleshooting",
  ],
  BIND_REFUSED: ["{role} cannot be bound so in {run}: {why}", "See the members: team bind --run {run}"],
} as const;

export const phrases = {
  ANSWER_MISSING: "The agent ended without a result. It must be given as structured output, with its required keys.",
  DOCUMENT_FORM: "Each document needs a path and its content, both as text.",
  DOCUMENT_PLACE: "{path} cannot be written: it is a folder, has a control character, or lies behind a link or a file.",
  DOCUMENT_UNASKED: "This task takes no documents in its result, so {path} was not written.",

  "hosts.none": "no host is set, and none of {hosts} is on PATH",
  "hosts.unknown": "project.json has no host {host}.{hint}",
  "hosts.noCommand": "the host {host} has no command in project.json",
  "hosts.notInstalled": "the program {program} was not found",
  "hosts.noSessions": "{host} keeps no session that team can resume",
  "hosts.byHand": "Mend that and run again, or work on one by hand: {command}",
  "hosts.retrying": "trying again in {seconds} s: {failure}",
  "hosts.sentBack": "sent back: {reason}",
  "hosts.limit": "{host} has reached its usage limit; waiting until {time}",
  "hosts.strayArgs": "the host {host} has args in project.json, which only the type acp takes",
  "hosts.newSession": "{host} cannot go on with the earlier session, so a new one starts from the files",
  "hosts.lostSession": "The agent cannot go on with its session in this folder.",
  "hosts.leftEarly": "{program} exited before its turn had ended.",
  "hosts.noGreeting": "The program did not answer as an agent of the Agent Client Protocol.",
  "hosts.stoppedFor": "The agent stopped early: {reason}",
  "hosts.noModelChoice":
    "This agent offers no choice of model, so {model} cannot be used. Name it in the host's args instead.",
  "hosts.logIn": "The agent is not logged in. Start {program} once by hand, and log in.",
  "hosts.denied": "denied: {call}",
  "request.question": "asks: {question}",
  "request.paths": "The agent asks to change {paths}: {reason}\nTo allow it: {command}",

  "agent.denied":
    "This call is denied, and nobody is there to approve it. Use the commands that you were given, or the tools of the team server.",
  "agent.acpRules":
    "A call that comes back as cancelled or rejected was denied by the rules above, not by a person, so go on in another way. Command lines may use pipes, && and redirections, but no loops, here-documents, variables or paths outside your working directory.\n\nYour last message must end with your structured output: one JSON object of this schema.",
  "agent.carryOn": "Go on with your task, and end with your structured output as before.",
  "agent.answerFollows":
    "This takes a while. End your turn now, without a result. The answer will be your next message.",
  "agent.lateAnswer": "Your call of {tool} has been answered:\n\n{answer}\n\nGo on with your task.",
  "agent.editDenied": "This edit is denied. {why}",
  "agent.outsideWorktree": "{path} is outside your working directory.",
  "agent.beyondRole": "Your role may never edit {path}.",
  "agent.mayRequest": "If your task needs it, ask with request_paths.",
  "agent.granted": "You may now change: {paths}",
  "agent.pathsAsked":
    "The person has been asked about {paths}, and may be away. Do the rest of your task, then call this tool again. If you still lack them and cannot finish without, give your result with the verdict blocked. Your files are kept.",
  "agent.asked":
    "The person has been asked. Their answer comes with your next sheet, and your files are kept. Do what does not depend on it, then give your result with the verdict blocked.",
  "agent.noChecks": "Neither this task nor the project has any checks.",
  "agent.checkPassed": "Passed: {command}",
  "agent.checkFailed": "Failed: {command}",
  "agent.leftByChecks": "A check wrote {paths}. These are handed off only if you write or touch them yourself.",
  "agent.installed": "The dependencies are installed.",
  "agent.nothingToInstall": "This project has no install command.",

  "budget.dollars": "Agents have used {spent} of {limit} US dollars.",
  "budget.tokens": "Agents have used {spent} of {limit} tokens.",

  "usage.bindClash": "{one} and {other} do not go together.",

  "member.otherProject": "the member of {role} belongs to {project}. Replace it: {command}",
  "member.otherRun": "the member of {role} is bound to {run}. Once that has ended, bind it again: {command}",
  "member.otherHost": "the member of {role} is on {host}, and the task asks for {wanted}",
  "member.noHost": "the member of {role} has lost its host: {why}",
  "member.busy": "the member of {role} is busy with {task}",
  "member.open": "the member of {role} is busy: process {pid} has its session open",
  "member.missing": "{host} no longer has the session of {role}. Replace it: {command}",
  "bind.notInRun": "the run has no task for this role",
  "bind.noHelpers": "the grant that the run rests on allows no temporary helpers",
  "bind.standing": "it has a standing member, whom no helper replaces. Remove that one first",
  "bind.otherHost": "its member is on {host}. Replace it with --new",
  "bind.runOpen": "its member is bound to {run}, which has not ended",
  "bind.noSession": "{host} has no session {session} on this machine",
  "bind.otherProject": "the session belongs to another project",
  "bind.otherRole": "the session belongs to the role {role}",
  "bind.helper": "the session was a temporary helper in another run",
  "bind.standingKind": "standing",
  "bind.temporaryKind": "temporary",
  "bind.unopened": "(no session yet)",
  "bind.idle": "idle",
  "bind.nobody": "No role has a member in {run}, so each attempt gets a new session.",
} as const;
