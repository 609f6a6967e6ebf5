# Sourced by a pre-commit hook, with the project's hook script in $team_script and this folder in $team_local.
# lint-staged and its like keep a backup in the stash, which all worktrees share, and drop it by its position.
# Two at once would drop each other's backup, or an entry of the user's. So they take turns, until the hook exits.
team_wait_for_turn() {
  team_turn=$(CDPATH= cd -- "$team_local" && pwd)/hook-turn team_waited=0
  until ln -s $$ "$team_turn" 2>/dev/null; do
    team_holder=$(readlink "$team_turn") || :
    # In a sandbox the folder may be read-only, and a dead holder may seem alive. Neither must stop the commit.
    [ -w "$team_local" ] && [ $((team_waited += 1)) -le 6000 ] || return 0
    [ $team_waited != 20 ] || echo "team: waiting for the pre-commit hook of another worktree (process $team_holder)" >&2
    if [ -z "$team_holder" ] || kill -0 "$team_holder" 2>/dev/null; then
      sleep 0.1
    elif [ "$(readlink "$team_turn")" = "$team_holder" ]; then
      rm -f "$team_turn"
    fi
  done
  # A hook that this one starts has the turn already.
  export TEAM_HOOK_TURN="$team_turn"
  trap 'rm -f "$team_turn"' EXIT
  trap 'exit 130' HUP INT TERM
}
if ! [ "${TEAM_HOOK_TURN-}" ] && grep -qsE 'stash|lint-staged|lefthook|overcommit' -- "$team_script" package.json; then
  team_wait_for_turn
fi
