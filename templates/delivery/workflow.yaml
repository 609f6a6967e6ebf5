description: A software team from intake to release, with nine roles, their specialists and enforced gates

# Each file in steps/ is a command. Who may hand off to whom is the handoff_to of each file in roles/.
rules:
  advisers:
    - planner
    - build-error-resolver
    - loop-operator
    - code-reviewer
    - security-reviewer
    - tdd-guide
    - chief-of-staff
    - harness-optimizer
    - java-build-resolver
    - go-build-resolver
    - rust-build-resolver
    - kotlin-build-resolver
    - pytorch-build-resolver
    - python-reviewer
    - typescript-reviewer

  # A task whose checks keep failing gets the first of these as its adviser, and the second if they still fail.
  resolvers: [build-error-resolver, loop-operator]

  handoff:
    challenge: true
    fields:
      background: Why this work was done
      inputs: The documents, handoffs and words of the person that you relied on
      conclusion: What you decided or delivered
      risks: What could still go wrong
      open-questions: What nobody has answered yet
      blockers: What stands in the next role's way
      next-output: What the next role must produce
      readiness: The evidence that the next role can start
    roleFields:
      frontend-engineer:
        responsiveness: The screen sizes that you checked, and how
        accessibility: Keyboard, labels and contrast
        performance: What the change costs to load and to use
        feedback: What the user sees while waiting, on failure and on success

  escalation:
    to: tech-lead
    rejection: 3
    fields:
      event: What happened
      affected: Who and what it affects
      done: What you have tried
      blocker: What stops you now
      options: The ways forward, and the one that you would take

  documents:
    prd:
      files: ["docs/artifacts/*/prd.md"]
      frontMatter: &front
        artifact: $name
        task: $task
        date: $date
        role: $role
        status: [draft, approved]
      sections:
        - { heading: [Background, 背景], hint: "Who has which problem today." }
        - heading: [Goals and success criteria, 目标与成功标准]
          hint: What will be true afterwards, and how it is measured.
        - heading:
            [
              Stories and acceptance criteria,
              Stories with acceptance criteria,
              User stories,
              用户故事与验收标准,
              用户故事,
            ]
          hint: Each story with criteria that a tester can run.
        - { heading: [Scope, 范围], hint: "What is in, and what is out." }
        - { heading: [Risks and dependencies, 风险与依赖], hint: "Each with its owner." }

    delivery-plan:
      files: ["docs/artifacts/*/delivery-plan.md"]
      frontMatter: *front
      sections:
        - { heading: [Goal, 目标], hint: "What this delivery achieves." }
        - { heading: [Discussion group, 讨论组, 讨论分组], hint: "Who took part, and why." }
        - { heading: [Challenges, 质疑, 需求挑战], hint: "Each challenge by its id, with its resolution." }
        - { heading: [Design review, 设计评审], hint: "Whether the designs fit together, and what had to change." }
        - heading: [Slices and owners, Slices with owners, 任务拆解与负责人, 任务拆解]
          hint: Each slice with its owner and its paths.
        - { heading: [Risks, 风险], hint: "Each with its mitigation." }
        - { heading: [Checkpoints, 检查点], hint: "What shows that the work is on course." }

    arch-design:
      files: ["docs/artifacts/*/arch-design.md"]
      frontMatter: *front
      sections:
        - { heading: [Boundaries, 系统边界, 边界], hint: "What the system owns, and what it calls." }
        - { heading: [Components, 组件, 组件拆分], hint: "Each with its one job." }
        - { heading: [Data flows, 数据流], hint: "How data moves, on failure too." }
        - { heading: [Interfaces, 接口, 接口约定], hint: "Names, types, errors and limits." }
        - { heading: [Technology choices, 技术选型], hint: "Each with what was rejected." }
        - { heading: [Risks, 风险], hint: "Each with its mitigation." }

    execute-log:
      files: ["docs/artifacts/*/**/execute-log.md"]
      frontMatter: *front
      sections:
        - {
            heading: [Planned against actual, Planned vs actual, 计划与实际],
            hint: "Where the work left the plan, and why.",
          }
        - { heading: [Decisions, 决策, 关键决策], hint: "What was decided along the way." }
        - { heading: [Blockers, 阻塞, 阻塞项], hint: "What got in the way, and how it ended." }
        - { heading: [Impact, 影响, 影响面], hint: "The interfaces, data and behaviour that changed." }
        - { heading: [Unfinished items, 未完成项], hint: "What is left, or none." }

    test-plan:
      files: ["docs/artifacts/*/test-plan.md"]
      frontMatter: *front
      sections:
        - { heading: [Scope, 范围, 测试范围], hint: "What was tested, and what was not." }
        - { heading: [Matrix, Test matrix, 测试矩阵], hint: "Each criterion, how it was checked, and the outcome." }
        - { heading: [Risks, 风险], hint: "What remains uncertain." }
        - heading: [Release verdict, 放行结论]
          hint: Reasons and conditions go on the lines after it.
          passes: &passes [go, conditional, 放行, 有条件放行]
          blocks: &blocks [no-go, 不放行]

    release-plan:
      files: ["docs/artifacts/*/release-plan.md"]
      frontMatter: *front
      sections:
        - { heading: [Changes and risks, 变更与风险], hint: "What ships, and what it could break." }
        - { heading: [Steps, 步骤, 发布步骤], hint: "In order, each with the sign that it worked." }
        - { heading: [Verification and monitoring, 验证与监控], hint: "What to watch, and for how long." }
        - { heading: [Rollback, 回滚, 回滚方案], hint: "Its triggers and its steps." }
        - heading: [Verdict, 结论, 放行结论]
          hint: Reasons and conditions go on the lines after it.
          passes: *passes
          blocks: *blocks

traits:
  unclear-scope:
    description: The business goal or the scope is unclear
    group: [product-manager, project-manager, tech-lead]
    optional: [architect]
  architecture:
    description: The architecture, an interface or the data model changes
    group: [architect, backend-engineer, project-manager, tech-lead]
    optional: [frontend-engineer]
  ui:
    description: The user interface or the experience changes
    group: [product-manager, ui-ux-designer, frontend-engineer, tech-lead]
    optional: [architect, backend-engineer]
  full-stack:
    description: Both the frontend and the backend change
    group: [architect, frontend-engineer, backend-engineer, project-manager, tech-lead]
    optional: [ui-ux-designer, devops-engineer]

# With the default paths the two engineers take turns. Put your project's own here, and they work at once.
parts:
  backend:
    description: A service for one backend engineer, with the paths that it may write
    default: { main: ["**"] }
    if: [architecture, full-stack]
  frontend:
    description: A page or module for one frontend engineer, with the paths that it may write
    default: { main: ["**"] }
    if: [ui, full-stack]
