// Before any agent is paid, finds out whether the project installs and passes its own checks as it stands.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { localPath } from "../clone/local.ts";
import { lockPath, type Team } from "../clone/team.ts";
import { treeOf } from "../git/commits.ts";
import { gitFields } from "../git/process.ts";
import { readHead } from "../git/refs.ts";
import { placeAt } from "../git/repository.ts";
import { indexOptions, type Worktree } from "../git/worktree-index.ts";
import { ObjectWriter } from "../git/writer.ts";
import type { Project } from "../project/config.ts";
import { type Detected, detectEnvironment } from "../project/environment/detect.ts";
import { isToolOutput } from "../project/environment/ecosystems.ts";
import { preparationOf } from "../project/environment/install-steps.ts";
import { worktreeFolder } from "../project/worktree-folder.ts";
import { sha256 } from "../protocol/pins.ts";
import { ifPresent, readJson, replaceFile } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { inWorktreeAt, SCRATCH_SUFFIX } from "./checks.ts";
import { type Site, transcriptOf } from "./commands.ts";
import { includedPaths } from "./copy-list.ts";
import { furnish, requireSetup } from "./furnish.ts";
import { learnOutput } from "./ignored-output.ts";
import { toolVersions } from "./install.ts";
import { keepCargoBuilds } from "./pool/cargo-builds.ts";
import { type CheckRun, runChecks } from "./run-checks.ts";

const REMEMBERED = 20;
/** These differ from one terminal or command to the next, and mean nothing to a build. */
const INCIDENTAL =
  /^(_|(OLD)?PWD|SHLVL|COLUMNS|LINES|WINDOWID|STY|(NO|FORCE)_COLOR|COLORTERM|GPG_TTY|(TEAM|TERM|ITERM|KITTY|WEZTERM|TMUX|SSH|VSCODE|XDG_SESSION|STARSHIP|CLAUDE|CODEX).*)$/;

export interface Trial extends CheckRun {
  ok: boolean;
  /** It is the outcome of an earlier trial. */
  remembered: boolean;
  failed?: "install" | "checks";
  checks: string[];
  /** The file with all output. */
  log: string;
}

export interface TrialOptions {
  /** Default: HEAD. */
  commit?: string;
  /** Tries again where the last trial failed. The cause may have lain outside, as with a database that was down. */
  retryFailed?: boolean;
}

/**
 * Installs a commit in a new worktree and runs the project's checks there, unless the outcome is known already.
 * A failing set-up command is an error, since no attempt could start.
 */
export async function tryBase(team: Team, project: Project, options: TrialOptions = {}): Promise<Trial> {
  const { repo } = team;
  const commit = options.commit ?? ((await readHead(repo)).commit as string);
  const detected = await detectEnvironment(placeAt(repo, team.checkout));
  const checks = project.config.checks ?? detected.checks;
  const preparation = preparationOf(project.config, detected);
  const commands = [...preparation.install.map(({ command }) => command), preparation.setup ?? [], checks].flat();
  const key = await trialKey(team, commit, commands, detected);
  const log = localPath(repo, "trials", `${key}.log`);
  if (commands.length === 0) return { ok: true, remembered: false, checks, outcomes: [], failures: "", log };

  const file = localPath(repo, "trials", "outcomes.json");
  const recall = (): [string, Trial][] => readJson(file) ?? [];
  const name = `base-${key}`;
  const work = async (): Promise<Trial> => {
    const known = new Map(recall()).get(key);
    // A failed install is mostly the network's doing, so it is always tried again.
    if (known && (known.ok || (known.failed === "checks" && !options.retryFailed)))
      return { ...known, log, remembered: true };
    rmSync(log, { force: true });
    const path = join(worktreeFolder(project), "trial", name + SCRATCH_SUFFIX);
    const trial = await inWorktreeAt(team, { path, commit, holder: "checks" }, (worktree) =>
      run({ team, project, worktree, log }, checks),
    );
    const all: [string, Trial][] = [[key, trial], ...recall().filter(([each]) => each !== key)];
    for (const [, old] of all.splice(REMEMBERED)) rmSync(old.log, { force: true });
    replaceFile(file, JSON.stringify(all), 0o600);
    return trial;
  };
  return withLock(lockPath(team, name), work, Number.POSITIVE_INFINITY);
}

async function run(site: Site, checks: string[]): Promise<Trial> {
  const { team, project, worktree, log } = site;
  const { failure } = await furnish(site, await ObjectWriter.open(team.repo));
  requireSetup(failure, log);
  const before = new Set(await newFiles(worktree));
  const canCheck = !failure || failure.inputs;
  const { outcomes, failures } = await runChecks(team, project, worktree, canCheck ? checks : [], log);
  learnOutput(
    team,
    (await newFiles(worktree)).filter((path) => !before.has(path)),
  );
  if (!failures) await keepCargoBuilds(site);
  const trial = { remembered: false, checks, outcomes, log };
  // Checks that pass show that what failed to install was not needed.
  if (failure && (failures || outcomes.length === 0))
    return { ...trial, ok: false, failed: "install", failures: `${transcriptOf(failure)}\n${failures}`.trim() };
  return failures ? { ...trial, ok: false, failed: "checks", failures } : { ...trial, ok: true, failures };
}

function newFiles(worktree: Worktree): Promise<string[]> {
  return gitFields(worktree, [...indexOptions(worktree), "ls-files", "-z", "--others", "--exclude-standard"]);
}

/** Stands for the tree, the commands, the tools, the variables and the copied files. */
async function trialKey(team: Team, commit: string, commands: string[], { parts }: Detected): Promise<string> {
  const { objects, env } = team.repo;
  const copied = (await includedPaths(team))
    .filter((path) => !isToolOutput(path))
    .map((path) => [path, sha256(ifPresent(() => readFileSync(join(team.checkout, path))) ?? "")]);
  const variables = Object.entries(env)
    .filter(([name]) => !INCIDENTAL.test(name))
    .sort();
  const all = [await treeOf(objects, commit), commands, toolVersions(parts, env), variables, copied];
  return sha256(JSON.stringify(all)).slice(0, 16);
}
