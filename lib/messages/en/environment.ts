export const errors = {
  SETUP_FAILED: [
    "The set-up command failed with exit code {exit}: {command}",
    "Fix worktrees.setup in .team-orchestrator/project.json. Its output: cat {log}",
  ],
  NOT_INSTALLED: [
    "A worktree may lack its dependencies, because the install failed with exit code {exit}: {command}",
    "If the project is installed another way, set worktrees.install in .team-orchestrator/project.json. The output: cat {log}",
  ],
  TEARDOWN_FAILED: [
    "The teardown command failed with exit code {exit}: {command}",
    "Fix worktrees.teardown in .team-orchestrator/project.json. Its output: cat {log}",
  ],
  POST_CHECKOUT_FAILED: [
    "The project's post-checkout hook failed in a new worktree, with exit code {exit}.",
    "The worktree is used all the same. The hook's output: cat {log}",
  ],
  SUBMODULE_MISSING: [
    "The submodule {path} could not be checked out in a worktree.",
    "Fetch it in your checkout, from where worktrees copy it: git submodule update --init --recursive",
  ],
  NO_VIRTUAL_ENV: [
    "A worktree has no Python environment of its own, so its checks may import the code in your checkout.",
    "Activate an environment of Python 3 that can make others. To see why this one cannot: {python} -m venv --help",
  ],
  NO_PLACE_FOR_WORKTREES: [
    "Worktrees cannot be made in {folder}, because you may not write there.",
    "Set worktrees.directory in .team-orchestrator/project.json to a folder outside the checkout that you may write.",
  ],
} as const;

export const phrases = {
  "environment.noPython": "It was not run: no Python on PATH could make an environment for the worktree.",
  "pool.size": "The pool of worktrees holds {megabytes} MB, in {folder}. To empty it: team clean --pool",
  "pool.obstacle":
    "Every worktree installs for itself, because the install depends on the sources or on its place: {path}",
  INSTALL_FAILED: "Installing the changed dependencies failed with exit code {exit}: {command}",
} as const;
