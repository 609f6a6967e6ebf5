export const errors = {
  VERIFY_FAILED: [
    "{run} does not verify: commit {commit} breaks the rule {rule}.",
    "See that commit: git --no-replace-objects show --stat {commit}",
  ],
  NOTHING_TO_VERIFY: [
    "{revision} is neither a commit of this repository nor a file.",
    "See the branches that there are: git branch --all",
  ],
  NO_COMMON_HISTORY: [
    "This clone has no commit that the branch shares with {base}.",
    "If the clone is shallow, get the rest: git fetch --unshallow",
  ],
  NOT_A_RUN_BRANCH: [
    "The branches under team/run/ are runs, and {name} is not one.",
    "Push it under another name. To list them: git branch --list 'team/run/*'",
  ],
  RUN_UNDER_WAY: ["{run} has not ended, so its branch cannot be deleted.", "End it first: team cancel --run {run}"],
  SIGNATURE_NEEDED: [
    "In {run} a person's word counts only when one of these keys signs it: {keys}. Nothing was recorded.",
    "Name your key, then answer again: git config user.signingKey ~/.ssh/id_ed25519.pub",
  ],
  PROJECT_UNVERIFIABLE: [
    "A run started from this project file would not verify. Nothing was written.",
    "Fix the above and commit the file. To see what is uncommitted: git diff HEAD -- :/.team-orchestrator/project.json",
  ],
  BASE_REWRITTEN: [
    "The base was rewritten, and a sync would bring back what it dropped. Nothing was recorded.",
    "Take the old base into your branch first, where you can undo what you do not want: git merge {base}",
  ],
  EVENTS_GONE: [
    "This clone has only the records of {run}, and evidence needs its events.",
    "Export from a clone that has the branch team/run/{run}. To see what can be checked here: team verify --run {run}",
  ],
  EVIDENCE_SHA256: [
    "Evidence files hold SHA-1 objects, and this repository uses SHA-256.",
    "Keep the run in a bundle instead: git bundle create {run}.bundle team/run/{run}",
  ],
  FILE_IN_THE_WAY: [
    "{file} exists and is not an evidence file, so it was left as it is.",
    "Choose another name: team export {run} --output {run}.new.evidence",
  ],
  NOT_EVIDENCE: ["{file} is not an evidence file.", "See how to write one: team export --help"],
  EVIDENCE_DAMAGED: [
    "{file} is cut short or was altered.",
    "Copy it again as a binary file, or write a new one: team export --help",
  ],
  PATH_OUTSIDE: ["{path} is outside this repository.", "Give a path inside it. To list them: git ls-files"],
  NO_SUCH_PATH: [
    "No run has touched {path}, and HEAD has no such file.",
    "Name one file, from the current folder. To list them: git ls-files",
  ],
} as const;

export const phrases = {
  NOT_AN_EVENT: "The commit is on a run's branch and records no event.",
  NO_START: "The run's first commit is not its start event.",
  WRONG_PARENTS:
    "An event has one parent. A sync also has the base that it names, and may have a third that holds only its records.",
  WRONG_BASE: "The run names {base} as its base, and starts from another commit.",
  OTHER_RUN: "The records are those of {run}.",
  OTHER_PROJECT: "The records belong to {project}, which is not the project committed in this repository.",
  APPROVERS_CHANGED: "The run's approvers are not those of the committed project file.",
  NOT_A_KEY: 'An approver must be a public SSH key, such as "ssh-ed25519 AAAA…", not "{text}".',
  APPROVAL_UNSIGNED: "The commit has no valid SSH signature, and the run lists approvers.",
  SIGNER_UNLISTED: "The commit is signed by {key}, which was not an approver when the run started.",
  SIGNATURES_LOST:
    "Approvals must be signed, and the commits with the signatures are not here. Push the branch team/run/{run} too.",
  MALFORMED_TREE: "The commit holds a tree that git would not write: {detail}",
  RECORD_MALFORMED: "{path} is missing or does not fit its schema.",
  RECORD_WRONG: "{path} is not what the rules give.",
  RECORD_EDITED: "{path} was changed, and no event changes it so.",
  EVIDENCE_FALSE: "What the event says of {path} is not what the commit holds.",
  STRAY_CHANGE: "{path} was changed by an event that may not change it.",
  NOT_WITHDRAWN: "{path} still holds work that this event withdraws.",
  TRAILERS_WRONG: "The trailers disagree with the files, which call for: {expected}.",
  USED_BEFORE: "{name} was used by an earlier attempt. Tokens and handoff ids serve once.",
  MERGE_ADDS: "{path} is not what merging the two sides gives.",
  BASE_ABANDONED: "The run builds on {base}, which the branch merged here does not contain.",
  BASE_LEFTOVER: "{path} comes from {base}, an earlier base, and the new base does not have it so.",
  NOT_FINISHED: "The run lands with tasks, reviews or approvals still open.",
  PIN_LAPSED: "{path} is not as it was reviewed or approved.",
  REWOUND: "The branch held {commit}, and this push would drop events up to it.",

  "usage.preReceive": "--pre-receive stands alone, and reads the lines that git gives a pre-receive hook.",
  "usage.evidenceAlone": "An evidence file holds one run, so it takes neither --base nor --run.",
  "usage.event": "There is no event {value}. There are: {known}.",
  "verify.history": "{run}  history verified  {goal}",
  "verify.records": "{run}  records only  {goal}",
  "verify.events": "{events} events of {project}, {base}..{commit}. The run is {state}.",
  "verify.rewritten":
    "Its events were squashed or rebased. Its records and pins agree as of {commit}; that is all that could be checked.",
  "verify.shallow":
    "This clone is shallow. The records agree as of {commit}; that is all that could be checked. For more: git fetch --unshallow",
  "verify.landing": "Landed as {commit}, with every reviewed and approved file as it was pinned.",
  "verify.signed": "{task} is signed by {key}",
  "verify.signaturesUnchecked": "The signatures of its approvals could not be checked.",
  "verify.unchecked": "Merged from both sides by a sync, and taken as recorded: {paths}",
  "verify.changedSinceCut": "These differ from their pins, and this clone cannot tell since when: {paths}",
  "verify.outside": "Changed outside any run: {paths}",
  "verify.nothing": "No run to verify.",
  "export.done": "To check it anywhere: team verify {file}",
  "log.none": "No event matches.",
  "usage.logRole": "{run} has no role {value}. It has: {known}.",
  "why.pending": "{run} changes it too, and has not landed: team why {path} --run {run}",
  "why.written": "Written",
  "why.deleted": "Deleted",
  "why.reviewed": "Reviewed",
  "why.approved": "Approved",
  "why.nobody": "nobody, in these exact bytes",
  "why.outside": "outside any run, by {author} in {commit}: {subject}",
  "why.attempt": "{task} #{attempt}, {who}, {time}",
  "why.handoff": "{handoff} of {run}",
  "why.earlier": "Earlier versions",
  "why.uncommitted": "The file has uncommitted changes, which none of this covers.",
  "why.inRun": "In {run}:",
  "verify.landingChanged": "Landed as {commit}, which was rebased, amended or merged with other changes.",
  "verify.changedSince": "Changed since the run left them, and not reviewed as they are: {paths}",
  "verify.byPerson": "Changed by a person, and covered by no review: {paths}",
  "verify.pushAgain":
    "Push the run again. That takes in what is on its branch and its base, and has it reviewed: team land --push --run {run}",
  "verify.landAgain":
    "Take the landing off your branch, keeping your later commits, and land the run anew: git branch --force team/run/{run} {tip} && git rebase --onto {before} {landing} && team run --land --run {run}",
} as const;
