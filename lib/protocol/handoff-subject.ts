import type { HandoffEvent } from "../generated/types.ts";
import type { Decision } from "./decision.ts";

const CONVENTIONAL = /^(feat|fix|docs|test|refactor|perf|build|ci|chore|style|revert)(\([^)]+\))?!?: \S/;

export function handoffSubject({ task, result, changes }: HandoffEvent, { state, record }: Decision): string {
  const [line = ""] = result.summary.trim().split("\n");
  const scope = task.replace(/^TASK-/, "");
  if (record?.outcome !== "done") return `chore(${scope}): ${record?.outcome}: ${line}`;
  if (CONVENTIONAL.test(line)) return line;
  if (changes.length === 0) return `chore(${scope}): ${line}`;
  if (changes.every(({ path }) => path.startsWith("docs/"))) return `docs(${scope}): ${line}`;
  const isSecondPass = changes.some(({ path }) => state.files.get(path)?.versions.at(-2)?.task === task);
  return `${isSecondPass ? "fix" : "feat"}(${scope}): ${line}`;
}
