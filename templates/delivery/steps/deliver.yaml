description: Take a request straight through, from intake to release
opens: true
maxRework: 3
includes: [team-intake, team-plan, handoff, team-execute, team-review, team-release]
