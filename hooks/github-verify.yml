# Save as .github/workflows/team-verify.yml, and make "verify" a required check of your default branch.
name: team

on:
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          # Every event, and the run branches that a squashed run is checked against.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install team
        # Outside the checkout, so that the pull request's .npmrc has no say in what judges it.
        working-directory: ${{ runner.temp }}
        run: npm install --global --ignore-scripts team-orchestrator@0.1
      - name: Verify the runs that this pull request brings
        env:
          BASE: ${{ github.base_ref }}
        run: team verify --base "refs/remotes/origin/$BASE"
