import { readdirSync, readFileSync } from "node:fs";
import type { Role } from "../../project/roles/role-file.ts";
import type { WorkflowCommand } from "../../project/workflows/workflow.ts";
import { oneLine } from "../../protocol/text.ts";
import { packagePath } from "../../system/files.ts";
import { accessOf } from "../hosts/access.ts";

const MANAGER = "team-manager";
const LONGEST_SLUG = 48;
const LONGEST_DESCRIPTION = 400;

/** A role as any host's agent. */
export interface Agent {
  name: string;
  description: string;
  prompt: string;
  /** By Claude Code's names. */
  tools: string[];
  /** Only if the role names this host with it. */
  model?: string;
}

/** What a person can call by name in a host. */
export interface HostCommand {
  name: string;
  description: string;
  /** Its prompt. `request` is how the host passes on what the person typed. */
  text(request: string): string;
}

/** It has the name of the review skill, and calls that. */
export const REVIEW_COMMAND: HostCommand = {
  name: "review",
  description: "Have the project's reviewers read your change",
  text: (request) =>
    `Use the \`review\` skill on the current change. What the person added, if anything:\n\n${request}`,
};

export function hostText(path: string): string {
  return readFileSync(packagePath("templates", "_hosts", path), "utf8");
}

/** The Manager skill's files, inside a host's folder of skills. The Chinese manual goes with it. */
export function managerFiles(folder: string): [path: string, text: string][] {
  const pagesIn = (to: string, ...from: string[]): [string, string][] =>
    readdirSync(packagePath(...from)).map((name) => [
      `${folder}/${MANAGER}/${to}/${name}`,
      readFileSync(packagePath(...from, name), "utf8"),
    ]);
  return [
    skillFile(folder, MANAGER),
    ...pagesIn("references", "templates", "_hosts", MANAGER, "references"),
    ...pagesIn("zh", "docs", "zh"),
  ];
}

export function skillFile(folder: string, name: string): [path: string, text: string] {
  return [`${folder}/${name}/SKILL.md`, hostText(`${name}/SKILL.md`)];
}

/** The prefix keeps an agent from hiding a host's built-in one, or the user's own, of the same name. */
export function agentsOf(roles: Role[], host: string): Agent[] {
  const slugOf = ({ name }: Role): string =>
    (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, LONGEST_SLUG);
  const counts = new Map([["", 1]]);
  for (const slug of roles.map(slugOf)) counts.set(slug, (counts.get(slug) ?? 0) + 1);
  const duties = hostText("agent.md");
  return roles.map((role) => {
    const slug = slugOf(role);
    const { tools, limits } = accessOf(role, { write: [], commands: [] });
    return {
      name: ["team", slug, counts.get(slug) !== 1 && role.id.slice(-6)].filter(Boolean).join("-"),
      description: oneLine(`The team role ${role.ref}, for a claimed task. ${role.description}`, LONGEST_DESCRIPTION),
      prompt: `${role.prompt}\n\n${duties}`.trim(),
      // No agent file can hold a tool to a limit such as Bash(git log *).
      tools: tools.filter((tool) => !limits.has(tool)),
      model: role.host === host ? role.model : undefined,
    };
  });
}

export function stepCommand({ name, description, command, options }: WorkflowCommand): HostCommand {
  const listed = options.map(({ option, help }) => `- \`${option}\`: ${oneLine(help)}`).join("\n");
  const values = { command, options: listed && `Add the options that the request calls for:\n\n${listed}` };
  const text = (request: string): string =>
    hostText("command.md")
      .replace(/<(command|request|options)>/g, (_match, key: keyof typeof values) => ({ ...values, request })[key])
      .replace(/\n{3,}/g, "\n\n");
  return { name, description, text };
}
