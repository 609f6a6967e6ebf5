import { hasCode, TeamError } from "../messages/errors.ts";
import type { Environment } from "../system/program.ts";

/** Git sets these for hooks. Inherited, they would aim a command at another repository or index. */
const REPOSITORY_VARIABLES = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_COMMON_DIR",
  "GIT_INDEX_FILE",
  "GIT_PREFIX",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_QUARANTINE_PATH",
  "GIT_NAMESPACE",
];

/** A git that a signal ends says nothing itself. This stands in the detail of its failure. */
export const KILLED_BY = "git was ended by";

/** Where git runs. */
export interface Place {
  cwd: string;
  env: Environment;
}

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Environment;
  /** Exit codes that are answers, beside 0. */
  accept?: number[];
  /** Keeps the terminal, so that git can ask for a password or a passphrase. */
  interactive?: boolean;
}

export interface GitOutput {
  code: number;
  stdout: Buffer;
  stderr: string;
}

export function withoutRepository(env: Environment): Environment {
  const clean = { ...env };
  for (const name of REPOSITORY_VARIABLES) delete clean[name];
  return clean;
}

export function spawnGit({ cwd, env }: Place, args: readonly string[], options: GitOptions = {}) {
  return process.getBuiltinModule("node:child_process").spawn("git", args, {
    cwd,
    // No replacement may stand in for a record, no read may take index.lock, and failures are read in English.
    env: { ...env, GIT_NO_REPLACE_OBJECTS: "1", GIT_OPTIONAL_LOCKS: "0", LANGUAGE: "en", ...options.env },
    // In a group of its own, git ends its step and frees its locks even when ours is killed.
    detached: !options.interactive,
  });
}

/** A partial clone fetches what it lacks in the middle of any command, and that can fail for want of a terminal. */
export function needsSignIn(stderr: string): boolean {
  return (
    /promisor/.test(stderr) &&
    /could not read (Username|Password)|Permission denied \(|Host key verification/.test(stderr)
  );
}

/** One prompt at a time. */
let prompting: Promise<unknown> = Promise.resolve();

export async function runGit(place: Place, args: readonly string[], options: GitOptions = {}): Promise<GitOutput> {
  let output = await runOnce(place, args, options);
  if (output.code !== 0 && !options.interactive && needsSignIn(output.stderr)) {
    const again = prompting.then(() => runOnce(place, args, { ...options, interactive: true }));
    prompting = again.catch(() => {});
    output = await again;
  }
  if (output.code === 0 || options.accept?.includes(output.code)) return output;
  throw gitFailure(args, output.stderr || output.stdout.toString());
}

function runOnce(place: Place, args: readonly string[], options: GitOptions): Promise<GitOutput> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(place, args, options);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    child.on("error", (cause) => reject(spawnFailure(cause)));
    child.on("close", (exit, signal) =>
      resolve({
        code: exit ?? 128,
        stdout: Buffer.concat(stdout),
        stderr: `${Buffer.concat(stderr)}${signal ? `\n${KILLED_BY} ${signal}` : ""}`.trim(),
      }),
    );
    // Git may fail before it reads; its exit code tells.
    child.stdin.on("error", () => {}).end(options.input);
  });
}

/** What git printed, without the last line end. */
export async function git(place: Place, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await runGit(place, args, options)).stdout.toString().replace(/\n$/, "");
}

/** The fields of a command that was given `-z`. */
export async function gitFields(place: Place, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(place, args, options)).split("\0").filter(Boolean);
}

export function spawnFailure(cause: Error): Error {
  return hasCode(cause, "ENOENT") ? new TeamError("GIT_MISSING", {}, { cause }) : cause;
}

export function gitFailure(args: readonly string[], detail: string): TeamError {
  if (/No space left|quota exceeded|out of disk/i.test(detail)) return new TeamError("DISK_FULL", {}, { detail });
  if (/Read-only file system|Permission denied(?! \()|insufficient permission/i.test(detail))
    return new TeamError("NOT_WRITABLE", {}, { detail });
  const lock = /Unable to create '(.+\.lock)': File exists/.exec(detail)?.[1];
  if (lock) return new TeamError("GIT_LOCKED", { lock }, { detail });
  const branch = /'refs\/heads\/(team(?:\/run|\/work)?)' exists; cannot create/.exec(detail)?.[1];
  if (branch) return new TeamError("BRANCH_IN_THE_WAY", { branch });
  const command = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c") ?? "";
  return new TeamError("GIT_FAILED", { command }, { detail });
}
