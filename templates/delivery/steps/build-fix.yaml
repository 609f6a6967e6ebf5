description: Mend a failing build. Language specialists fix their modules at once, an engineer finishes, and QA checks
repeats: true
rules:
  returnsTo: [team-execute]
  owners: [backend-engineer, frontend-engineer, qa-engineer]
  calls:
    - build-error-resolver
    - java-build-resolver
    - kotlin-build-resolver
    - go-build-resolver
    - rust-build-resolver
    - typescript-reviewer
    - python-reviewer
    - pytorch-build-resolver
  repairers:
    - java-build-resolver
    - kotlin-build-resolver
    - go-build-resolver
    - rust-build-resolver
    - typescript-reviewer
    - python-reviewer
    - pytorch-build-resolver
tasks:
  # One for each specialist that --with names. Each may write its language's files, so they work at once.
  # Every pattern ends in a wildcard, since a plain name could be a folder with another language's files in it.
  - &repair
    id: TASK-fix-java
    each: with
    among: [java-build-resolver]
    role: "{part}"
    goal: Make the modules in your language build. Report each cause with its fix, and whatever you had to leave to others
    write: ["**/*.java", "**/*pom.xml", "**/*.gradle"]
    advises: [TASK-diagnose]
  - <<: *repair
    id: TASK-fix-kotlin
    among: [kotlin-build-resolver]
    write: ["**/*.kt", "**/*.kts"]
  - <<: *repair
    id: TASK-fix-go
    among: [go-build-resolver]
    write: ["**/*.go", "**/*go.mod", "**/*go.sum"]
  - <<: *repair
    id: TASK-fix-rust
    among: [rust-build-resolver]
    write: ["**/*.rs", "**/*Cargo.toml", "**/*Cargo.lock"]
  - <<: *repair
    id: TASK-fix-typescript
    among: [typescript-reviewer]
    write: ["**/*.ts", "**/*.tsx", "**/*.mts", "**/*.cts", "**/tsconfig*.json"]
  - <<: *repair
    id: TASK-fix-python
    among: [python-reviewer]
    write: ["**/*.py", "**/*.pyi", "**/*pyproject.toml"]
  - <<: *repair
    id: TASK-fix-pytorch
    among: [pytorch-build-resolver]
    write: ["**/*.py", "**/*.cu"]
  - id: TASK-diagnose
    role: build-error-resolver
    goal: Build the whole project. Sum up what the specialists fixed, if any worked before you, and give one ordered list of what is left to fix
    advises: [TASK-fix-build]
  - &fix
    id: TASK-fix-build
    unless: [ui]
    role: backend-engineer
    goal: Make the build pass, by fixing the causes that are left
    write: ["**", "!docs/artifacts/**"]
    checks: ["{checks}"]
  - <<: *fix
    if: [ui]
    unless: []
    role: frontend-engineer
  - id: TASK-check-fix
    kind: review
    role: qa-engineer
    goal: Confirm that the build passes because its causes were fixed, and that no check or test was weakened
    reviews: [TASK-fix-*]
    checks: ["{checks}"]
