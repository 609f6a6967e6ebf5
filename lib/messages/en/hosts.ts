export const errors = {
  COST_UNKNOWN: [
    "{host} reports no cost, so its work does not count against the budget.",
    "To limit it too, add --token-budget N.",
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
