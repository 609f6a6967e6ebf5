import { readdirSync, readFileSync } from "node:fs";
import type { Role } from "../../project/roles/role-file.ts";
import type { WorkflowCommand } from "../../project/workflows/workflow.ts";
import { oneLine } from "../../protocol/text.ts";
import { packagePath } from "../../system/files.ts";
import { accessOf } from "../hosts/access.ts";

const SKILL = "team-manager";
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

export function hostText(path: string): string {
  return readFileSync(packagePath("templates", "_hosts", path), "utf8");
}

/** The Manager skill's files, inside a host's folder of skills. */
export function skillFiles(folder: string): [path: string, text: string][] {
  const references = readdirSync(packagePath("templates", "_hosts", SKILL, "references")).map(
    (name) => `references/${name}`,
  );
  return ["SKILL.md", ...references].map((path) => [`${folder}/${SKILL}/${path}`, hostText(`${SKILL}/${path}`)]);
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

/** The prompt of a workflow command. `request` is how the host passes on what the person typed. */
export function commandText({ command, options }: WorkflowCommand, request: string): string {
  const listed = options.map(({ option, help }) => `- \`${option}\`: ${oneLine(help)}`).join("\n");
  const values = { command, request, options: listed && `Add the options that the request calls for:\n\n${listed}` };
  return hostText("command.md")
    .replace(/<(command|request|options)>/g, (_match, name: keyof typeof values) => values[name])
    .replace(/\n{3,}/g, "\n\n");
}
