export const errors = {
  ROLE_NOT_RESOLVED: ["{role} does not name one role.", "List them: team roles"],

  NOT_AUTHORIZED: [
    "No standing grant lets a Manager do this on its own.",
    "Ask the person. To see how to record their answer: team auth --help",
  ],
  GRANT_WORDS_NEEDED: [
    "A grant needs the person's words, and where they gave them.",
    "Give --quote and --ref, as in the examples: team auth --help",
  ],
  UNKNOWN_GRANT: ["The ledger has no grant {grant}.", "List the grants: team auth list"],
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

  NO_GRANT: "This project has no standing grant.",
  GRANT_REVOKED: "{grant} was revoked by {by}.",
  GRANT_LACKS_ROLE: "{grant} does not cover the role {role}.",
  GRANT_ROLE_GREW: "The role {role} has more tools, or a wider class, than when {grant} was given.",
  GRANT_LACKS_ACTION: "{grant} does not cover the action {action}.",
  GRANT_LACKS_HELPERS: "{grant} allows no temporary helpers.",
  "auth.blocked": "not authorized: {why} See team auth list.",
  "auth.isStanding": "{grant} stands",
  "auth.isRevoked": "{grant} is revoked",
  "auth.grantedBy": "Granted by {by} on {date}",
  "auth.revokedBy": "Revoked by {by} on {date}",
  "auth.roles": "Roles: {roles}",
  "auth.actions": "Actions: {actions}",
  "auth.withHelpers": "Standing members and temporary helpers",
  "auth.withoutHelpers": "Standing members only",
  "auth.saved": "It counts from the next claim. To share it with other clones, commit {file}.",
  "auth.alreadyGranted": "This grant covers it already. Nothing was added.",
  "auth.nothingToRevoke": "There was no standing grant to revoke.",
  "usage.notAChoice": "{word} is not one of: {choices}.{hint}",
  "usage.revokeWhole": "A grant is revoked whole. Revoke it, then grant what should stay.",
} as const;
