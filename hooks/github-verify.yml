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
        env:
          # Fill in both: the URL that you cloned team from, and the full id of a commit that you trust.
          SOURCE_URL: ""
          SOURCE_COMMIT: ""
        run: |
          if [[ -z $SOURCE_URL || ! $SOURCE_COMMIT =~ ^[0-9a-f]{40}$ ]]; then
            echo "::error::Set SOURCE_URL, and SOURCE_COMMIT to a full commit id, in this workflow's Install team step."
            exit 1
          fi
          # From a clone, because npm 12 installs from a git URL only with --allow-git, and then runs no build.
          git init --quiet team
          cd team
          git fetch --quiet --depth 1 -- "$SOURCE_URL" "$SOURCE_COMMIT"
          git checkout --quiet --detach "$SOURCE_COMMIT"
          npm ci --include=dev
          npm install --global --ignore-scripts .
      - name: Verify the runs that this pull request brings
        env:
          BASE: ${{ github.base_ref }}
        run: team verify --base "refs/remotes/origin/$BASE"
