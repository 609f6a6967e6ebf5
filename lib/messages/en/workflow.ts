export const errors = {
  NO_WORKFLOW: ["This project has no workflow steps.", "See the templates that bring some: team templates"],
  UNKNOWN_STEP: ["The workflow has no step {step}.{hint}", "List the steps: team do"],
  BAD_CHOICE: ["The step {step} cannot be taken with these options.", "See its options: team do {step} --options"],
  REQUEST_MISSING: [
    "The step {step} starts a run, and needs your request as its argument.",
    "See how to call it: team do {step} --options",
  ],
  STEP_NOT_DUE: [
    "The step {step} must follow one of these in an open run: {after}",
    "See that step: team do {first} --options",
  ],
  STEP_PASSED: [
    "The step {step} comes before {other}, which {run} has taken.",
    "See where the run stands: team status --run {run}",
  ],
  STEP_OWED: [
    "{run} cannot land yet: its step {step} must be followed by {next}.",
    "Take that step: team do {next} --run {run}",
  ],
  STEP_TAKEN: [
    "{run} has taken the step {step} already, so a new request or new options would be lost.",
    "Go on with it as it is: team do {step} --run {run}",
  ],
  STEP_UNUSABLE: [
    "The step {step}, in {file}, does not make a valid plan with this project's roles.",
    "Change the step or the role that the detail names. To see the roles: team roles",
  ],
  NOT_A_TEMPLATE: [
    "{folder} is no template: it has no roles/, steps/ or workflow.yaml.",
    "See those that ship: team templates",
  ],
} as const;

export const phrases = {
  STEP_NAME: "{name} cannot name a step. Use lower-case letters, digits and hyphens, and one file for each step.",
  NOT_IN_WORKFLOW: "The workflow defines nothing named {name}.{hint}",
  ADVISER_OWNS: "{role} only advises, so {task} needs advises: the task that calls it.",
  ADVISER_ACTS: "{task} advises, so it is neither a review nor a gate, and changes no file.",
  ADVICE_UNHEARD: "{task} advises {caller}, which must be an agent's task with {task} among its needs.",
  CHALLENGE_UNHEARD: "{task} raises challenges, so it needs advises: the task that resolves them.",
  NOTHING_TO_CHALLENGE: "{task} raises challenges, so it needs an upstream task or an input.",
  CALL_NOT_ALLOWED: "The step of {task} may not call {role}. It may call: {allowed}",
  NOT_STEP_OWNER: "{role} may not own a task of the step {step}. Its owners: {owners}",
  STEP_TOO_EARLY: "{task} belongs to {step}, which must follow one of: {after}",
  STEP_TOO_LATE: "{task} belongs to {step}, which cannot follow {other}.",

  POINT_UNRESOLVED: "resolutions has no entry for {id} ({text}).",
  POINT_UNKNOWN: "No adviser of this task raised {id}. The sheet lists the ids.",
  CHALLENGE_MISSING: "{task} must raise at least one challenge to an upstream output, in challenges.",
  CHALLENGE_SUBJECT: "A challenge is about {about}, which is no upstream file or task. There are: {subjects}",
  CHALLENGE_UNRESOLVED: "This challenge needs a resolution and a verdict: {question}",
  UNSETTLED:
    "A challenge or finding is not accepted, so the work cannot go on. Settle it, or give the verdict blocked (or rework, in a review).",
  ESCALATE_NEEDS_BLOCKED: "A challenge or finding with the verdict escalate needs the result's verdict to be blocked.",
  FIELD_MISSING: "fields needs an entry named {name}: {hint}",
  RECEIVER_MISSING: "The result needs handoffTo, one of: {receivers}",
  RECEIVER_REFUSED: "This role cannot hand off to {role}. handoffTo is one of: {receivers}",
  CRITERION_UNANSWERED: "criteria has no entry for {id} ({text}).",
  CRITERION_UNKNOWN: "There is no criterion {id}. The sheet lists the ids.",
  CRITERION_UNMET: "{id} is not met, so the verdict cannot be pass. Give rework, with an issue that says what to fix.",
  CHECKS_FAIL_NEEDS_BLOCKED: "checksFail goes only with the verdict blocked.",
  FRONT_KEY_MISSING: "The front matter needs a value for {key}.",
  FRONT_NOT_A_DATE: "{key} must be a date, written YYYY-MM-DD.",
  SECTION_MISSING: "A section is missing. Its heading is one of: {headings}",
  SECTION_EMPTY: "The section {section} is empty.",
  VERDICT_UNCLEAR: 'The section {section} starts with "{line}". Its first line must be one of: {verdicts}',
  VERDICT_BLOCKS:
    "The section {section} says {verdict}, so the work cannot go on. Give the verdict blocked (or rework, in a review).",

  TRAIT_UNKNOWN: "There is no trait {name}. There are: {known}",
  PART_FORM:
    "{part} is not KIND:NAME or KIND:NAME=GLOB, with a name of letters, digits, - and _, and a kind among: {known}",
  PART_PATHS_MISSING: "The part {part} needs the paths that it may write, as in {part}=src/**",
  PARTS_OVERLAP: "The parts {one} and {other} could write the same file. Give each its own paths.",
  ROLE_NOT_INVITED: "{role} cannot join here. With these traits, --with takes: {known}",
  SHARED_TOO_LATE: "--shared goes with the step that starts a run.",
  CHOICE_MISSING: "{step} needs at least one of: {options}",
  "workflow.default": "Four general roles, and no workflow",
  "workflow.useTemplate": "Use one, or a folder of your own: team init --template NAME",
  "workflow.useStep": 'Take one: team do STEP "your request". Its options: team do STEP --options',
  "workflow.usage": 'Usage: {command} ["your request"] [OPTIONS]',
  "workflow.added": "Added {steps} to {run}.",
  "workflow.nextSteps": "Steps that can follow:",
  "workflow.indexWritten": "Wrote {path}. Commit it when you are ready.",
  "workflow.indexCurrent": "{path} lacks no landed run.",
} as const;
