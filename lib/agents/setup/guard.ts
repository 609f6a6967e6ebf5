import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { ATTEMPT_MARKER, isOpen } from "../../clone/attempts.ts";
import { openTeam } from "../../clone/team.ts";
import { linkedGitDir } from "../../git/repository.ts";
import { loadRun } from "../../history/snapshot.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { isWithin } from "../../protocol/globs.ts";
import { resultPath } from "../../protocol/paths.ts";
import { readIfPresent } from "../../system/files.ts";
import { realDestination } from "../../system/places.ts";
import { editProblem } from "../tools/edit-scope.ts";

/** Where the hosts' edit tools name their file. */
const PATH_KEYS = ["file_path", "notebook_path", "filePath"];
/** Where Codex and opencode put a patch. Its header lines may be indented; lines of context are, too. */
const PATCH_KEYS = ["command", "patchText"];
const PATCH_HEADER = /^[ \t]*\*\*\* (?:Add File|Update File|Delete File|Move to):(.+)$/gm;

/** What a host tells a pre-tool hook. */
export interface ToolCall {
  cwd?: string;
  tool_name?: string;
  /** Set for a subagent. */
  agent_type?: string;
  tool_input?: Record<string, unknown>;
}

/** Why an edit must not happen. It is judged by the attempt that the session is in, else by the one that it writes to. */
export async function editProblems(call: ToolCall): Promise<Problem[]> {
  const { cwd = ".", tool_name: tool, agent_type: agent = "", tool_input: input } = call;
  if (tool === "apply_patch" && /^team-[a-z0-9-]+$/.test(agent) && isReadOnlyInCodex(agent, resolve(cwd)))
    return [problem("READ_ONLY_AGENT", { agent })];
  const texts = (keys: string[]): string[] =>
    keys.map((key) => input?.[key]).filter((text) => typeof text === "string");
  const patched = texts(PATCH_KEYS).flatMap((patch) =>
    Array.from(patch.matchAll(PATCH_HEADER), ([, path = ""]) => path.trim()),
  );
  const session = attemptWorktree(realDestination(resolve(cwd)));
  const byWorktree = new Map<string, Set<string>>();
  for (const path of [...texts(PATH_KEYS), ...patched]) {
    const place = realDestination(resolve(cwd, path));
    const worktree = session ?? attemptWorktree(dirname(place));
    if (worktree) byWorktree.set(worktree, (byWorktree.get(worktree) ?? new Set<string>()).add(place));
  }
  return (await Promise.all(Array.from(byWorktree, ([worktree, places]) => judge(worktree, [...places])))).flat();
}

/** Codex runs a subagent in its parent's sandbox, whatever the agent's file asks for. */
function isReadOnlyInCodex(agent: string, folder: string): boolean {
  const text = readIfPresent(join(folder, ".codex", "agents", `${agent}.toml`));
  if (text !== undefined) return /^sandbox_mode = "read-only"/m.test(text);
  return dirname(folder) !== folder && isReadOnlyInCodex(agent, dirname(folder));
}

function attemptWorktree(folder: string): string | undefined {
  const gitDir = linkedGitDir(folder);
  if (gitDir && existsSync(join(gitDir, ATTEMPT_MARKER))) return folder;
  return dirname(folder) === folder ? undefined : attemptWorktree(dirname(folder));
}

async function judge(worktree: string, places: string[]): Promise<Problem[]> {
  const team = await openTeam({ cwd: worktree });
  const { attempt, repo } = team;
  if (!attempt) return [];
  const snapshot = await loadRun(team, attempt.run);
  const { run, state } = snapshot;
  if (!isOpen({ state }, attempt)) return [];

  const problemAt = async (place: string): Promise<Problem | undefined> => {
    if (!isWithin(place, worktree)) {
      // Scratch files and the host's own notes are for the host's permissions to judge.
      const isProjects = [team.checkout, repo.commonDir].some((folder) => isWithin(place, realDestination(folder)));
      return isProjects || attemptWorktree(dirname(place))
        ? problem("OUTSIDE_WORKTREE", { path: place, worktree })
        : undefined;
    }
    const path = relative(worktree, place);
    return path === resultPath(run.header, attempt) ? undefined : editProblem(repo, snapshot, attempt.task, path);
  };
  const problems: Problem[] = [];
  for (const place of places) problems.push(...[(await problemAt(place)) ?? []].flat());
  return problems;
}
