// From a commit to a worktree in which the project's commands work.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Team } from "../clone/team.ts";
import { git } from "../git/process.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { makeWorktreeAt, type WorktreeRequest } from "../git/worktrees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { hookFolders } from "../git-hooks/folders.ts";
import { shellWord } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { type Detected, detectEnvironment } from "../project/environment/detect.ts";
import { type InstallStep, preparationOf } from "../project/environment/install-steps.ts";
import { isInUse } from "../system/processes.ts";
import { dependencyFolders, hasCheckoutsManifests, unshareDependencies } from "./borrow.ts";
import { type CommandFailure, failureOf, type Site } from "./commands.ts";
import { copyIncluded } from "./copy-list.ts";
import { discardWorktree, vacate } from "./discard.ts";
import { ignoreOutputFromStart } from "./ignored-output.ts";
import { install, noteInstalled, runnableSteps } from "./install.ts";
import { linkSiblings } from "./links.ts";
import { amendNotes, notesOf } from "./notes.ts";
import { providePython } from "./python.ts";
import { checkOutSubmodules } from "./submodules.ts";

export interface Opened {
  worktree: Worktree;
  /** The files from the copy list. */
  copied: string[];
}

/** Makes a worktree with all its files, and runs none of the project's commands. */
export async function openWorktree(team: Team, request: WorktreeRequest, run?: string): Promise<Opened> {
  let { reuse } = request;
  if (reuse) await vacate(team, reuse);
  // Whatever is still in there would follow the folder to the next agent. It may be the user's own shell.
  if (reuse && isInUse(reuse)) {
    await discardWorktree(team, reuse);
    reuse = undefined;
  }
  const worktree = await makeWorktreeAt(team.repo, { ...request, reuse });
  await notesOf(team.repo, worktree, run);
  if (request.sparse) return { worktree, copied: [] };
  await checkOutSubmodules(team, worktree);
  return { worktree, copied: await copyIncluded(team, worktree) };
}

export interface Furnished {
  /** Whether any of the project's commands ran, and so may have left files. */
  ran: boolean;
  failure?: CommandFailure & {
    step: "install" | "setup";
    /** Set for a plain install: the files that it goes by. The worktree may be of use without it. */
    inputs?: string[];
  };
}

/** Runs the post-checkout hook, the install and the set-up command in a new worktree. */
export async function furnish(site: Site, writer: ObjectWriter): Promise<Furnished> {
  const { team, project, worktree } = site;
  const detected = await detectEnvironment(worktree);
  const preparation = preparationOf(project.config, detected);
  const steps = runnableSteps(site, preparation);
  const { setup } = preparation;
  await ignoreOutputFromStart(team, worktree, detected.parts);
  await linkSiblings(team, worktree, detected.parts);
  amendNotes(worktree, { isFurnished: true });
  const ranHook = await runPostCheckout(site, writer);
  const runSetup = async (): Promise<Furnished["failure"]> => {
    // What it starts is there for the worktree's whole life.
    const failure = setup ? await failureOf(site, setup, { keepsDaemons: true }) : undefined;
    await unshareDependencies(site, detected.parts);
    return failure && { ...failure, step: "setup" };
  };
  const hasPython = await providePython(site, detected.parts);
  await unshareDependencies(site, detected.parts);

  // With a `setup` and no `install`, the set-up may be what installs. Only what it leaves missing is added.
  const setupComesFirst = preparation.isImplied && setup !== undefined;
  const early = setupComesFirst ? await runSetup() : undefined;
  if (early) return { ran: true, failure: early };
  const isNeeded = ({ parts, isPlain }: InstallStep): boolean =>
    !isPlain ||
    parts.length === 0 ||
    parts.some((part) => {
      const folders = dependencyFolders(part);
      if (setupComesFirst) return folders.length > 0 && !folders.some((path) => existsSync(join(worktree.cwd, path)));
      return !(
        part.ecosystem.language === "python" &&
        hasPython &&
        !part.lockFile &&
        hasCheckoutsManifests(site, part)
      );
    });
  const needed = steps.filter(isNeeded);
  const failure = await installAll(site, needed, detected);
  noteInstalled(worktree, steps);
  const late = setupComesFirst || (failure && !failure.inputs) ? undefined : await runSetup();
  return { ran: ranHook || needed.length > 0 || setup !== undefined, failure: late ?? failure };
}

async function installAll(
  site: Site,
  steps: readonly InstallStep[],
  { parts }: Detected,
): Promise<Furnished["failure"]> {
  let first: Furnished["failure"];
  for (const step of steps) {
    const failure = await install(site, step);
    const inputs = parts.flatMap(({ inputs, lockFile }) => [...inputs, ...(lockFile ? [lockFile.path] : [])]);
    first ??= failure && { ...failure, step: "install", inputs: step.isPlain ? inputs : undefined };
  }
  return first;
}

/** As after `git worktree add`, where a failure leaves the worktree standing too. Returns whether there is a hook. */
async function runPostCheckout(site: Site, writer: ObjectWriter): Promise<boolean> {
  const { team, worktree, log } = site;
  const { project: folder } = hookFolders(team, writer.settings("core.hookspath"));
  const isConfigured = writer.names.some((name) => /^hook\..*\.event$/.test(name));
  if (!isConfigured && !existsSync(join(folder, "post-checkout"))) return false;
  const head = await git(worktree, ["rev-parse", "HEAD"]);
  // Husky's hook folder is ignored, so only the checkout has it.
  const run = ["git", "-c", `core.hooksPath=${folder}`, "hook", "run", "--ignore-missing", "post-checkout", "--"];
  const command = [...run, "0".repeat(head.length), head, "1"].map(shellWord).join(" ");
  const failure = await failureOf(site, command, { keepsDaemons: true });
  if (failure)
    team.warn?.(new TeamError("POST_CHECKOUT_FAILED", { exit: failure.exit, log }, { detail: failure.output }));
  return true;
}
