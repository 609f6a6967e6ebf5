# Team's part of the git hooks, written by `team hooks install`. A hook sources it.
# It starts Node only for what concerns a run, and does nothing where team is not installed.

team_run() {
  team_node= team_script=
  team_known=$team_git/team/command
  [ ! -f "$team_git/commondir" ] || team_known=$team_git/../../team/command
  [ ! -f "$team_known" ] || { IFS= read -r team_node && IFS= read -r team_script; } <"$team_known"
  [ -x "$team_node" ] || team_node=$(command -v node)
  if [ -f "$team_script" ] && [ -n "$team_node" ]; then
    "$team_node" "$team_script" git-hook -- "$@"
  elif [ -n "$team_node" ] && team_script=$(PATH=$PWD/node_modules/.bin:$PATH; command -v git-team || command -v team); then
    PATH=$PATH:${team_node%/*} "$team_script" git-hook -- "$@"
  elif [ -f "$team_notes" ]; then
    echo "error: team judges the commits in this worktree, and cannot be found." >&2
    echo "hint: Install it from its clone: npm ci && npm install --global ." >&2
    return 1
  fi
}

# Git gives a hook the index of the commit being made, which `commit -a` and `commit FILE` keep apart.
team_judge() {
  team_tree=$(git write-tree) && team_run "$1" "$team_tree" ${2+"$2"}
}

# These bring in commits that were made before, landed runs among them.
team_is_replaying() {
  for team_sign in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD SQUASH_MSG rebase-merge rebase-apply; do
    [ ! -e "$team_git/$team_sign" ] || return 0
  done
  # With reftable these two are refs, and no files.
  [ -d "$team_git/reftable" ] &&
    { git rev-parse --quiet --verify CHERRY_PICK_HEAD || git rev-parse --quiet --verify REVERT_HEAD; } >/dev/null
}

team_has_result() {
  { read -r _ && IFS= read -r team_result; } <"$team_notes"
  [ -f "$team_result" ] && git --literal-pathspecs ls-files --error-unmatch -- "$team_result" >/dev/null 2>&1
}

team_pre_commit() {
  if [ -f "$team_notes" ]; then
    # A handoff is judged in commit-msg, when the project's formatters have had their turn.
    team_has_result || team_judge pre-commit
  elif ! team_is_replaying; then
    case $(git symbolic-ref --quiet HEAD) in
      refs/heads/team/run/*) team_judge pre-commit ;;
      *) git --no-literal-pathspecs diff --cached --quiet --no-ext-diff --no-textconv -- .team-orchestrator docs/artifacts ||
        team_judge pre-commit ;;
    esac
  fi
}

team_commit_msg() {
  if [ ! -f "$team_notes" ]; then
    team_is_replaying || ! grep -qi '^Team-Event *:' "$1" || team_judge commit-msg "$1"
    return
  fi
  if team_has_result || { grep -qi '^Team-' "$1" && grep -i '^Team-' "$1" | grep -qvxFf "$team_notes"; }; then
    team_judge commit-msg "$1" || return
  fi
  # Only a commit that has passed pre-commit gets here.
  git write-tree >>"$team_git/team-hooked" || return
  # Trailers would keep git from giving up on an empty message.
  read -r team_line <"$1"
  case $team_line in
    [A-Za-z]*) ;;
    *) [ -n "$(sed '/^. -* >8 -*$/,$d' "$1" | git stripspace --strip-comments)" ] || return 0 ;;
  esac
  team_message=$1
  set --
  while IFS= read -r team_line; do
    case $team_line in Team-*) set -- "$@" --trailer "$team_line" ;; esac
  done <"$team_notes"
  git interpret-trailers --in-place --no-divider --where end --if-exists addIfDifferent --if-missing add "$@" -- "$team_message"
}

team_post_commit() {
  [ ! -f "$team_git/team-accepted" ] || team_run post-commit
  return 0
}

# Each line has the commit to push, the remote's ref and the commit that this holds.
team_pushes_run() {
  while read -r _ team_commit team_ref team_before; do
    case $team_ref in
      refs/heads/team/run/*) return 0 ;;
      refs/heads/team/work/*) ;;
      refs/heads/*) [ -z "$(git rev-list -1 --first-parent --ignore-missing "$team_commit" \
        --not --remotes "$team_before" -- .team-orchestrator/runs .team-orchestrator/landed)" ] || return 0 ;;
    esac
  done
  return 1
}

team_pre_push() {
  ! printf '%s\n' "$team_pushed" | team_pushes_run || printf '%s\n' "$team_pushed" | team_run pre-push
}

# Hook managers overwrite hooks whenever they install. A shim that is left notices.
team_mend() {
  [ -n "$team_shims" ] || return 0
  for team_other in pre-commit commit-msg post-commit pre-push; do
    [ -f "$team_shims/$team_other" ] || continue
    team_line=
    { read -r _ && read -r team_line; } <"$team_shims/$team_other"
    case $team_line in "# Installed by team"*) ;; *) team_run mend; return ;; esac
  done
}

team_hook() (
  set +eu
  team_git=${GIT_DIR:-.git}
  [ -d "$team_git" ] || team_git=$(git rev-parse --git-dir) || exit
  team_notes=$team_git/team-commits
  # From an attempt's worktree team goes on to others, and runs the project's checks.
  [ ! -f "$team_notes" ] || unset GIT_DIR GIT_WORK_TREE
  team_mend </dev/null
  "$@"
)

# The script that this sources is there once the clone has had an attempt. $1 is the project's pre-commit hook.
team_take_turn() {
  team_script=$1 team_local=${GIT_DIR:-.git}/team
  [ ! -f "${team_local%/*}/commondir" ] || team_local=${team_local%/*}/../../team
  [ ! -f "$team_local/take-turn.sh" ] || . "$team_local/take-turn.sh"
}

# Set while a hook of the project runs in this folder, after team has had its turn.
if ! [ "${TEAM_HOOKS_DONE-}" -ef . ]; then
  case ${0##*/} in
    pre-commit)
      team_hook team_pre_commit || exit
      # Without a shim, this is husky's script, and the project's lines follow.
      [ -n "${team_shims-}" ] || team_take_turn "$0"
      ;;
    commit-msg) team_hook team_commit_msg "$1" || exit ;;
    post-commit) team_hook team_post_commit || exit ;;
    pre-push)
      team_pushed=$(cat)
      team_hook team_pre_push || exit
      # The project's hook reads the same lines.
      [ -z "$team_pushed" ] || exec <<END
$team_pushed
END
      ;;
  esac
fi
