description: Find the cause of a failing build, with a specialist for each language, and have an engineer fix it
repeats: true
rules:
  after: [handoff]
  before: [team-review]
  followedBy: [team-review]
  returnsTo: [team-execute]
  calls:
    - build-error-resolver
    - java-build-resolver
    - go-build-resolver
    - rust-build-resolver
    - python-reviewer
    - typescript-reviewer
    - kotlin-build-resolver
    - pytorch-build-resolver
tasks:
  - id: TASK-diagnose-{part}
    each: with
    among:
      - java-build-resolver
      - go-build-resolver
      - rust-build-resolver
      - python-reviewer
      - typescript-reviewer
      - kotlin-build-resolver
      - pytorch-build-resolver
    role: "{part}"
    goal: Find why the modules in your language do not build
    advises: [TASK-diagnose]
  - id: TASK-diagnose
    role: build-error-resolver
    goal: Find why the build fails, and give one ordered list of fixes
    advises: [TASK-fix-build]
  - &fix
    id: TASK-fix-build
    unless: [ui]
    role: backend-engineer
    goal: Make the build pass, by fixing the causes that were found
    write: ["**", "!docs/artifacts/**"]
    checks: ["{checks}"]
  - <<: *fix
    if: [ui]
    unless: []
    role: frontend-engineer
