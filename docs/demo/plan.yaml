goal: Add rate limiting
instruction: Stop any one user from making more than 3 requests a minute.
tasks:
  - id: TASK-design
    goal: Decide how requests are counted
    role: planner
    inputs: [lib/app.js]
    outputs: [$TEAM_ARTIFACTS/design.md]
    run: node "$DEMO_AGENTS/designer.js"
  - id: TASK-limiter
    role: implementer
    goal: Build the limiter
    needs: [TASK-design]
    write: [lib/limiter.js, test/limiter.test.js]
    checks: [node --test]
    run: node "$DEMO_AGENTS/limiter-builder.js"
  - id: TASK-app
    role: implementer
    goal: Answer 429 when the limiter says no
    needs: [TASK-design]
    write: [lib/app.js, test/app.test.js]
    checks: [node --test]
    run: node "$DEMO_AGENTS/app-builder.js"
  - id: TASK-review
    kind: review
    role: reviewer
    goal: Try the limiter and the app together
    reviews: [TASK-limiter, TASK-app]
    acceptance: [The fourth request in a minute gets 429, A user is served again in the next minute]
    run: node "$DEMO_AGENTS/reviewer.js"
  - id: TASK-ship
    kind: gate
    goal: Ship rate limiting?
    needs: [TASK-review]
