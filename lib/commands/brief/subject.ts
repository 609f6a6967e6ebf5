import type { Team } from "../../clone/team.ts";
import type { ProjectConfig } from "../../generated/types.ts";
import { textAt } from "../../git/trees.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { agentWords, type Words } from "../../messages/agent-words.ts";
import { parseSource } from "../../project/reading/parse.ts";
import type { Task } from "../../protocol/graph.ts";
import { PROJECT_FILE } from "../../protocol/paths.ts";
import type { RunState } from "../../protocol/state.ts";

/** The attempt that a sheet is about. */
export interface Subject {
  team: Team;
  /** The run, just before the claim or with it. */
  snapshot: Snapshot;
  /** The state with the claim. */
  state: RunState;
  task: Task;
  words: Words;
}

export async function subjectOf(team: Team, snapshot: Snapshot, state: RunState, task: Task): Promise<Subject> {
  const { goal, instruction = goal } = snapshot.run.plan;
  // The setting is read from the run, so it is the same in every clone. Mistakes in that file are reported elsewhere.
  const text = (await textAt(team.repo.objects, snapshot.tree, PROJECT_FILE)) ?? "{}";
  const config = (await parseSource({ file: PROJECT_FILE, text }).catch(() => null)) as ProjectConfig | null;
  return { team, snapshot, state, task, words: await agentWords(config?.language, instruction) };
}
