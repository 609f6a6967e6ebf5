import type { LandedRecord, Plan, RunHeader } from "../generated/types.ts";
import { isRunId } from "./paths.ts";
import { oneLine } from "./text.ts";

export const ARTIFACTS_FOLDER = "docs/artifacts";
export const INDEX_FILE = `${ARTIFACTS_FOLDER}/INDEX.md`;
export const INDEX_ATTRIBUTES = `${ARTIFACTS_FOLDER}/.gitattributes`;

const MOST_LINKS = 12;
const COLUMNS = "| Date | Run | Goal | Status | Documents |";
/** A formatter would pad every row to the longest, and so change them all at each landing. */
const UNFORMATTED = ["<!-- biome-ignore format: rows are only added -->", "<!-- prettier-ignore -->"];
const UNION = "/INDEX.md merge=union";

const cell = (text: string): string => oneLine(text, 120).replace(/[\\`*_[\]<>|&~]/g, "\\$&");
const target = (path: string): string =>
  path.replace(/[^\p{L}\p{N}./_-]/gu, (each) => Buffer.from(each).toString("hex").replace(/../g, "%$&"));

/** A step whose conclusions return to another says nothing of how far the work got. */
export function lastStepOf({ workflow }: RunHeader, plan: Plan): string | undefined {
  return plan.tasks.findLast((task) => task.step && !workflow?.steps[task.step]?.returnsTo)?.step;
}

/** What a row tells of a run. */
export type IndexedRun = Pick<LandedRecord, "run" | "createdAt" | "artifacts" | "goal" | "step"> & { status: string };

export function indexRow({ run, createdAt, artifacts, goal, step, status }: IndexedRun, documents: string[]): string {
  const folder = artifacts.slice(ARTIFACTS_FOLDER.length + 1);
  const links = documents.slice(0, MOST_LINKS).map((name) => `[${cell(name)}](${target(`${folder}/${name}`)})`);
  if (documents.length > MOST_LINKS) links.push(`[…](${target(folder)})`);
  const cells = [createdAt.slice(0, 10), run, cell(goal), cell(step ? `${status} (${step})` : status)];
  return `| ${[...cells, links.join(", ")].join(" | ")} |`;
}

/** Adds rows below the last one. Every line that is there stays, whoever wrote it. */
export function withRows(index: string, rows: string[]): string {
  const end = index.includes("\r\n") ? "\r\n" : "\n";
  const lines = index.trim() ? index.trimEnd().split(/\r?\n/) : ["# Artifacts"];
  const last = lines.findLastIndex(
    (line) => line.startsWith("|") && isRunId(line.split("|").slice(0, -1)[2]?.trim() ?? ""),
  );
  if (last < 0) lines.push("", COLUMNS, "|---|---|---|---|---|");
  lines.splice(last < 0 ? lines.length : last + 1, 0, ...rows.toSorted());
  const heading = lines.findLastIndex((line) => line.replace(/ +/g, " ") === COLUMNS);
  if (heading >= 0 && !UNFORMATTED.includes(lines[heading - 1] ?? "")) lines.splice(heading, 0, ...UNFORMATTED);
  return [...lines, ""].join(end);
}

/** Two clones that each add a row then merge, or rebase, without a conflict. */
export function withUnionMerge(attributes: string): string {
  if (attributes.split("\n").some((line) => line.trim() === UNION)) return attributes;
  return `${attributes.replace(/[^\n]$/, "$&\n")}${UNION}\n`;
}
