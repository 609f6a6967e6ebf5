description: Challenge the PRD, design in parallel, and review the designs into a delivery plan
asks: [group]
rules:
  after: [team-intake]
  # tech-lead owns the plan; the others own their designs.
  owners: [tech-lead, architect, ui-ux-designer, frontend-engineer, backend-engineer]
  calls: [planner, architect, ui-ux-designer, project-manager]
  discussion:
    - tech-lead
    - product-manager
    - project-manager
    - architect
    - ui-ux-designer
    - frontend-engineer
    - backend-engineer
    - devops-engineer
tasks:
  - id: TASK-challenge-{part}
    each: group
    role: "{part}"
    goal: Challenge the PRD from where your role stands. Check it against the code, and ask about what is missing, untestable or costly. Design and build nothing yet
    inputs: [$TEAM_ARTIFACTS/prd.md]
    advises: [TASK-requirements]
    challenges: true
  - id: TASK-requirements
    role: tech-lead
    goal: Resolve every challenge, record each with its resolution, and mend the PRD where one calls for it
    outputs: [$TEAM_ARTIFACTS/requirement-challenge.md]
    write: [$TEAM_ARTIFACTS/prd.md]
  - id: TASK-design-{part}
    each: group
    among: [architect]
    role: "{part}"
    goal: Design the architecture. The engineers design their parts at the same time, and will build to your interfaces
    needs: [TASK-requirements]
    inputs: [$TEAM_ARTIFACTS/prd.md]
    outputs: [$TEAM_ARTIFACTS/arch-design.md]
    write: ["docs/adr/**"]
  - id: TASK-design-{part}
    each: group
    among: [ui-ux-designer, frontend-engineer, backend-engineer]
    role: "{part}"
    goal: Design your role's part of the change, and state what you assume of the other parts, which are designed at the same time. Write no code yet
    needs: [TASK-requirements]
    inputs: [$TEAM_ARTIFACTS/prd.md]
    outputs: ["$TEAM_ARTIFACTS/design/{part}.md"]
  - id: TASK-plan-{part}
    each: with
    role: "{part}"
    goal: Advise on how to slice and order the delivery
    advises: [TASK-plan]
  - id: TASK-plan
    kind: review
    role: tech-lead
    goal: Hold the design review, and write the delivery plan. Settle small differences between the designs in the plan, and send back only a design that cannot work. Write the plan in either case
    needs: [TASK-notes-plan*]
    reviews: [TASK-requirements, TASK-design-*]
    inputs: [$TEAM_ARTIFACTS/prd.md]
    outputs: [$TEAM_ARTIFACTS/delivery-plan.md]
    acceptance:
      - The designs agree on every interface, or the plan says which one holds
      - Every acceptance criterion of the PRD belongs to a slice
