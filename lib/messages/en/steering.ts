export const errors = {
  NOTHING_TO_TELL: ["There are no words to pass on.", 'Give them in quotes: team tell "Your words" --run {run}'],
  NOBODY_TO_TELL: [
    "{task} has nothing left to do, so it would never read these words.",
    'Leave out the task: team tell "Your words" --run {run}',
  ],
  QUESTION_CLOSED: [
    "That question is no longer open: somebody has answered it, or its agent has stopped waiting.",
    "See what is asked now: team status --run {run}",
  ],
  NOT_ASKING: [
    "{task} is not asking for paths or a permission, and no path is named.",
    "See what is asked: team status --run {run}",
  ],
  WORDS_UNHEARD: [
    "The person has said more about {task} since its sheet was written.",
    "Do what it asks, then hand off again: team finish",
  ],
  NOTHING_EDITED: [
    "There are no edits of yours to hand in to {run}.",
    "Get a folder to make them in: team try --run {run}",
  ],
  EDITS_UNREADABLE: [
    "Git cannot take in some of the files that you changed, so nothing was handed in.",
    "Remove or mend what it names, then: team finish --run {run}",
  ],
  SECRET_IN_EDITS: [
    "Your edits hold a secret, so nothing was handed in. They are still in place.",
    "Take it out, then: team finish --run {run}",
  ],
  SECRET_IN_WORDS: [
    "Your words hold the value of {name} from {file}. They would be committed, so nothing was recorded.",
    "Say it again without the value. Agents can read {name} in their copy of {file}.",
  ],
  CANNOT_TRY: ["There is no program {program} to run there.", "Get the folder, and look around in it: team try"],
  FACT_TYPE: [
    "The fact {fact} of {task} must be true or false, and {value} is neither.",
    "Give its value: team resume --fact {answer} --run {run}",
  ],
} as const;

export const phrases = {
  "tell.told": "Told {tasks}.",
  "tell.answered": "Answered {task}.",
  "tell.followUp": "Added {tasks}, which builds on the delivered work.",
  "try.ready": "This folder holds the run as it stands. If you edit it, hand that in with: team finish --run {run}",
  "try.edits": "Edited there: {paths}. To hand that in: team finish --run {run}",
  "try.behind": "The run has moved on, and your edits keep this folder from following. Handing them in merges both.",
  "try.handedIn": "Handed in as your own edit: {paths}",
  "try.conflicts": "The run had changed the same lines of {paths}. A task has been added to resolve that.",
  "allow.granted": "{task} may go ahead.",
  "asking.fact": "{task} asks: {text}",
  "asking.paths": "{task} asks to change {paths}: {text}",
  "asking.permission": "{task} asks for permission to use: {text}",
  "asking.thenPaused": "It waits {time} before the run pauses for this. To answer from anywhere: {command}",
  "asking.thenDenied": "It waits {time}, and is then refused. To answer from anywhere: {command}",
  "asking.promptFact": "Your answer:",
  "asking.promptGrant": "y to allow it, or say what to do instead:",
  "pause.promptAnswer": "Your answer, or Enter to leave the run paused:",
  "pause.promptFact": "The value of {fact}, or Enter to leave the run paused:",
  "pause.promptResume": "y to resume, words for the agents, a task's id to send it back, or Enter to stay paused:",
  "question.trueOrFalse": "It must be true or false. It decides whether these run: {tasks}",
  "question.values":
    "The plan looks for: {values}. It decides whether these run, and any other value skips them: {tasks}",
  "mcp.tellNeeds": "tell needs the person's words.",
  "form.tell": "Tell the agents of {run} ({goal}) this, as your own words?",
  "form.tellTask": "Tell {task} of {run} ({goal}) this, as your own words?",
  "form.otherWords": "Other words, to say instead",
  "form.handIn": "These files have been edited in {worktree} ({digest}). Hand that in to {run} as your own work?",
  "form.editsFor": "What the edits are for",
  "form.remove":
    "Take team's hooks, host set-up, worktrees and local state out of {folder}? History and undelivered work stay.",
  "agent.answer": "The person answers:\n{words}",
  "agent.goOn": "The person answers:\n{words}\n\nGo on with your task, and give your result again.",
  "report.steer": 'To try it: team try --run {run}\nTo ask for more: team tell "Your words" --run {run}',
  "agent.refused": "The person does not allow it, and says:\n{words}",
} as const;
