export const errors = {
  ROLE_NOT_RESOLVED: ["{role} does not name one role.", "List them: team roles"],
} as const;

export const phrases = {
  KEY_REPEATED: "The key {key} is given twice. Keep one.",
  KEY_INDENTED: "{key} is indented, so it reads as part of the line above. Start it at the margin.",
  KEY_EXPECTED: "Front matter holds lines of the form key: value, and this is not one.",
  FRONT_MATTER_NOT_FIRST: "The front matter must come first. Move the comment below it.",
  ROLE_LINKED_OUTSIDE: "This is a link that leads out of the project. Copy the agent files in.",
  ROLE_FILE_CLOSED: "The file cannot be opened. Check its permissions, or where it links to.",
  ROLE_UNREADABLE: "The role {role} cannot be used. {why}",
  AMBIGUOUS_ROLE: "{role} could mean any of: {candidates}. Name one of these.",
  HANDOFF_NOT_ALLOWED:
    "{need} hands off to {task}, but the handoff_to of {from} allows {allowed}, not {to}. Change the role, or put a gate between them.",
  "roles.known": " The roles are: {roles}.",
  "roles.mentionAsText": " If it is plain text, write it in backticks: `@{name}`",
  "roles.nobody": "nobody",
} as const;
