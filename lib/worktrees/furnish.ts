// From a commit to a worktree in which the project's commands work.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Team } from "../clone/team.ts";
import { git } from "../git/process.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { makeWorktreeAt, type WorktreeRequest } from "../git/worktrees.ts";
import { ObjectWriter } from "../git/writer.ts";
import { hookFolders } from "../git-hooks/folders.ts";
import { shellWord } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { detectEnvironment, filesOf, type Part } from "../project/environment/detect.ts";
import { type InstallStep, preparationOf } from "../project/environment/install-steps.ts";
import { dependencyFolders, hasCheckoutsManifests, unshareDependencies } from "./borrow.ts";
import { type CommandFailure, failureOf, type Site } from "./commands.ts";
import { copyIncluded } from "./copy-list.ts";
import { projectIfReadable } from "./discard.ts";
import { ignoreOutputFromStart } from "./ignored-output.ts";
import { noteInstalled, runnableSteps } from "./install.ts";
import { linkSiblings } from "./links.ts";
import { amendNotes, notesOf } from "./notes.ts";
import { provideCargoBuilds } from "./pool/cargo-builds.ts";
import { conversionKey, noteCheckout, useKeptCheckout } from "./pool/checkouts.ts";
import { type Holder, poolFolder } from "./pool/folder.ts";
import { installWarm } from "./pool/warm-install.ts";
import { providePython } from "./python.ts";
import { checkOutSubmodules } from "./submodules.ts";

export interface Opened {
  worktree: Worktree;
  /** The files from the copy list. */
  copied: string[];
}

export interface OpenRequest extends Omit<WorktreeRequest, "prefill"> {
  /** `checks` gets nothing from the pool that an agent has had. Default: `agents`. */
  holder?: Holder;
}

/** Makes a worktree with all its files, and runs none of the project's commands. */
export async function openWorktree(
  team: Team,
  request: OpenRequest,
  run?: string,
  given?: ObjectWriter,
): Promise<Opened> {
  const { repo } = team;
  const { commit, sparse, holder = "agents" } = request;
  const [project, writer] = await Promise.all([projectIfReadable(team, run), given ?? ObjectWriter.open(repo)]);
  const pool = project && !sparse ? poolFolder(project) : undefined;
  const conversions = conversionKey(repo, writer, request.trimmed !== undefined);
  let isCold = true;
  const prefill = async (empty: Worktree): Promise<boolean> => {
    isCold = !(pool && (await useKeptCheckout(repo, { pool, holder, commit, conversions }, empty)));
    return !isCold;
  };
  const worktree = await makeWorktreeAt(repo, { ...request, prefill });
  await notesOf(repo, worktree, run);
  if (sparse) return { worktree, copied: [] };
  if (holder !== "agents") amendNotes(worktree, { holder });
  await noteCheckout(repo, worktree, { commit, conversions, isCold });
  await checkOutSubmodules(team, worktree);
  return { worktree, copied: await copyIncluded(team, worktree) };
}

export interface Furnished {
  /** Whether any of the project's commands ran, and so may have left files. */
  ran: boolean;
  failure?: CommandFailure & {
    step: "install" | "setup";
    /** Set where only a plain install failed: the files that it goes by. Checks may pass without it. */
    inputs?: string[];
  };
}

/**
 * Runs the post-checkout hook, the install and the set-up command in a new worktree. One that `isOnlyRead` gets no
 * install, unless a set-up command may need it.
 */
export async function furnish(site: Site, writer: ObjectWriter, { isOnlyRead = false } = {}): Promise<Furnished> {
  const { team, project, worktree } = site;
  const detected = await detectEnvironment(worktree);
  const { parts } = detected;
  const preparation = preparationOf(project.config, detected);
  const { setup } = preparation;
  const steps = runnableSteps(site, preparation);
  await ignoreOutputFromStart(team, worktree, parts);
  await linkSiblings(team, worktree, parts);
  amendNotes(worktree, { isFurnished: true });
  const ranHook = await runPostCheckout(site, writer);
  if (isOnlyRead && !setup) return { ran: ranHook };
  await unshareDependencies(site, parts);
  await provideCargoBuilds(site, parts);
  // A command that makes an environment of its own must find the place free.
  const first = preparation.isImplied ? setup : steps[0]?.command;
  const makesVirtualEnv = /(-m|uv) +venv\b|\bvirtualenv |\b(ln|cp) .*venv/.test(first ?? "");
  const hasPython = !makesVirtualEnv && (await providePython(site, parts));

  let installed: Furnished | undefined;
  let failure: Furnished["failure"];
  if (preparation.isImplied && setup) {
    // With a `setup` and no `install`, the set-up may be what installs. Only what it leaves missing is added.
    failure = await runSetup(site, setup, parts);
    const isMissing = (path: string): boolean => !existsSync(join(worktree.cwd, path));
    const lacksFolder = (part: Part): boolean =>
      Boolean(part.ecosystem.dependencies) && dependencyFolders(part).every(isMissing);
    const needed = steps.filter((step) => step.parts.some(lacksFolder));
    if (!failure) installed = await installAll(site, needed, parts);
    failure ??= installed?.failure;
  } else {
    // With no lock file to go by, the user's own Python environment is as good as any install.
    const isAtHand = (part: Part): boolean =>
      hasPython && part.ecosystem.language === "python" && !part.lockFile && hasCheckoutsManifests(site, part);
    const needed = steps.filter((step) => !(step.isPlain && step.parts.length > 0 && step.parts.every(isAtHand)));
    installed = await installAll(site, needed, parts);
    failure = installed.failure;
    const inSetup = setup ? await runSetup(site, setup, parts) : undefined;
    // A set-up command mostly needs the dependencies, so after a failed install that is the cause to name.
    if (inSetup) failure = failure ? { ...failure, inputs: undefined } : inSetup;
  }
  if (makesVirtualEnv) await providePython(site, parts);
  noteInstalled(worktree, steps);
  return { ran: ranHook || Boolean(installed?.ran) || setup !== undefined, failure };
}

export function requireSetup(failure: Furnished["failure"], log: string): void {
  if (failure?.step !== "setup") return;
  throw new TeamError(
    "SETUP_FAILED",
    { command: failure.command, exit: failure.exit, log },
    { detail: failure.output },
  );
}

async function runSetup(site: Site, command: string, parts: readonly Part[]): Promise<Furnished["failure"]> {
  // What it starts is there for the worktree's whole life.
  const failure = await failureOf(site, command, { keepsDaemons: true });
  await unshareDependencies(site, parts);
  return failure && { ...failure, step: "setup" };
}

async function installAll(site: Site, steps: readonly InstallStep[], parts: readonly Part[]): Promise<Furnished> {
  const { ran, failure } = await installWarm(site, steps);
  const inputs = failure?.step.isPlain ? parts.flatMap(filesOf) : undefined;
  return { ran, failure: failure && { ...failure, step: "install", inputs } };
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
