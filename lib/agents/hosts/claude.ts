import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Usage } from "../../generated/types.ts";
import { TeamError } from "../../messages/errors.ts";
import { EDITING, READING, WEB } from "../../project/roles/tools.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import { addUsage } from "../../protocol/state.ts";
import { namesIn, readIfPresent, replaceFile } from "../../system/files.ts";
import { isRunning, type ProcessId } from "../../system/processes.ts";
import type { Environment } from "../../system/program.ts";
import { withFrontMatter } from "../setup/stamp.ts";
import { agentTool } from "../tools/define.ts";
import { type AgentTool, type Desk, SERVER_NAME, TOOL_TIMEOUT_SECONDS } from "../tools/tool.ts";
import { WordsByHook } from "./claude-words.ts";
import {
  exitOutcome,
  type Host,
  type HostKind,
  type HostOutcome,
  isTransient,
  type Job,
  objectionToUnlisted,
  usageSince,
} from "./host.ts";
import { askProgram, parseJson, recordsWith, runEvents } from "./json-lines.ts";
import { ignoringStandIns, othersGitFiles, removeStandIns, sandboxObstacle } from "./os-sandbox.ts";
import { hostSchema } from "./output-schema.ts";
import { hook, markdownCommand, type Prepared, type Profile } from "./profile.ts";

/** The names in a worktree that its sandbox keeps commands from creating. */
const PROTECTED_NAMES =
  ".bash_profile .bashrc .claude .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode .zprofile .zshrc".split(
    " ",
  );
/** The tool that it asks, in place of a person, about a call that no rule decides. The model is not shown it. */
const PERMIT = "permit";

interface Totals {
  modelUsage?: Record<
    string,
    Record<"inputTokens" | "outputTokens" | "cacheReadInputTokens" | "cacheCreationInputTokens" | "costUSD", number>
  >;
}

/** Words, a tool call, or the result of one. */
interface Block {
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
}

interface ClaudeEvent extends Totals {
  type: string;
  subtype?: string;
  session_id?: string;
  message?: { id?: string; content?: string | Block[] };
  is_error?: boolean;
  api_error_status?: number | null;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  startup_failure_reason?: string;
  permission_denials?: { tool_name: string; tool_input?: Record<string, unknown> }[];
  rate_limit_info?: { status: string; resetsAt?: number };
}

const profile: Profile = {
  skills: ".claude/skills",
  ownRoles: ".claude/agents",
  agent: ({ name, description, tools, model, prompt }) => [
    `.claude/agents/${name}.md`,
    withFrontMatter({ name, description, tools: tools.length > 0 ? tools.join(", ") : [], model }, prompt),
  ],
  command: (command) => markdownCommand(".claude/commands", command),
  settings: (program) => [
    { file: ".mcp.json", in: "mcpServers", value: { command: program, args: ["mcp"] } },
    hook(".claude/settings.json", "PreToolUse", "Edit|Write|MultiEdit|NotebookEdit", program),
  ],
};

export const claude: HostKind & Prepared = {
  profile,
  open,
  nestingVariables: [
    ...["CLAUDECODE", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT"],
    ...["CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_CHILD_SESSION"],
    ...["CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN"],
  ],
  ownModels: /^((opus|sonnet|haiku|fable)(plan)?(\[\w+\])?$|claude-)/i,
};

function open(name: string, file: string): Host {
  return {
    name,
    answers: true,
    resubmits: true,
    priced: true,
    servesTools: true,
    async run(job) {
      const { desk, access } = job;
      if (!desk) return turn(file, job, ["--permission-mode=dontAsk"]);
      const { withToolServer } = await import("../tools/server.ts");
      return withToolServer([...desk.tools, await permitTool(job, desk)], (server) => {
        const servers = { [SERVER_NAME]: { ...server, alwaysLoad: true, timeout: TOOL_TIMEOUT_SECONDS * 1000 } };
        // Without the sandbox, this mode is what lets mkdir, mv and rm work, and only inside the worktree.
        const mode = access.shell === "listed" && access.gitWrites ? "acceptEdits" : "manual";
        return turn(file, job, [
          ...[`--permission-mode=${mode}`, `--permission-prompt-tool=mcp__${SERVER_NAME}__${PERMIT}`],
          `--mcp-config=${JSON.stringify({ mcpServers: servers })}`,
        ]);
      });
    },
    findSandbox: async (place) => (await sandboxObstacle(name, place)) ?? { gitWrites: true, ports: true },
    async loginProblem(place) {
      const { value } = await askProgram<{ loggedIn?: boolean }>(file, ["auth", "status"], place);
      return value?.loggedIn === false
        ? new TeamError("HOST_LOGGED_OUT", { host: name, command: [file, "auth", "login"] })
        : undefined;
    },
    findSession(id, env) {
      const transcript = transcriptOf(id, env);
      if (!transcript) return undefined;
      const live = join(homeOf(env), "sessions");
      const holder = namesIn(live)
        .filter((each) => each.endsWith(".json"))
        .flatMap((each) => recordsWith<ProcessId & { sessionId: string }>("sessionId", join(live, each)))
        .find((each) => each.sessionId === id && isRunning(each));
      return {
        folder: recordsWith<{ cwd?: string }>("cwd", transcript).find(({ cwd }) => cwd)?.cwd,
        openIn: holder?.pid,
      };
    },
  };
}

/** One run of Claude Code in print mode. */
async function turn(file: string, job: Job, permissionFlags: string[]): Promise<HostOutcome> {
  const { access, schema, model, allowance, program } = job;
  const isSandboxed = access.shell === "sandboxed";
  const settings = `${program.log}.settings.json`;
  const sandbox = isSandboxed ? await sandboxFor(job) : undefined;
  const words = new WordsByHook(`${program.log}.words`, job.inbox);
  replaceFile(settings, JSON.stringify({ permissions: permissionsFor(job), sandbox, hooks: words.hooks }));
  const args = [
    ...["--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose"],
    ...["--strict-mcp-config", ...permissionFlags],
    ...["--tools", access.tools.join(","), "--settings", settings],
    ...["--json-schema", JSON.stringify(hostSchema(schema))],
    ...(model ? [`--model=${model}`] : []),
    ...(job.session ? [`--resume=${job.session}`] : []),
    ...(allowance ? [`--max-budget-usd=${allowance.toFixed(6)}`] : []),
  ];
  const env = {
    ...program.env,
    ...(isSandboxed && (await ignoringStandIns(program, PROTECTED_NAMES, `${program.log}.ignore`))),
    // It would wait for a server that the agent left running, long after the result.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  };
  const before = storedTotals(job.session, env);
  let { session } = job;
  let last: ClaudeEvent | undefined;
  let limit: ClaudeEvent["rate_limit_info"];
  const reportEvent = reporter(job);
  // Without `client_composed`, it would attach the file that each @word names.
  const prompt = { type: "user", message: { role: "user", content: job.prompt }, client_composed: true };
  const input = `${JSON.stringify(prompt)}\n`;
  const exit = await runEvents<ClaudeEvent>(file, args, { ...program, env, input }, (event) => {
    session = event.session_id ?? session;
    if (session && event.subtype === "init") {
      job.onSession(session);
      void words.listen();
    }
    limit = event.rate_limit_info ?? limit;
    if (event.type === "assistant") words.noteReply(event.message?.id);
    if (event.type === "result") last = event;
    reportEvent(event);
  }).finally(() => words.close());
  if (isSandboxed) for (const folder of [program.cwd, join(program.cwd, ".claude")]) removeStandIns(folder);
  const hasFailed = last?.is_error && !exit.stopped;
  return {
    ...(last && hasFailed ? failureOf(last) : { ...exitOutcome(exit), answer: last?.structured_output }),
    resetsAt: hasFailed && limit?.status === "rejected" && limit.resetsAt ? limit.resetsAt * 1000 : undefined,
    // A turn that was stopped prints no totals, but stores them.
    usage: usageSince(before, totalsOf(last) ?? storedTotals(session, env)),
  };
}

/** Reading needs no rule inside the worktree, and gets none outside it. */
function permissionsFor({ access: { tools, shell, commands, limits }, program }: Job): Record<string, string[]> {
  const rule = (tool: string, content: string): string => `${tool}(${content.replace(/[\\()]/g, "\\$&")})`;
  const web = tools.filter((tool) => WEB.includes(tool));
  return {
    allow: [
      `mcp__${SERVER_NAME}`,
      // By itself it asks about loops and here-documents, though the sandbox confines them like anything else.
      ...(shell === "sandboxed" && !exemptsCommands(program) ? ["Bash"] : []),
      ...commands.map((command) => rule("Bash", command)),
      ...web.flatMap((tool) => limits.get(tool)?.map((limit) => rule(tool, limit)) ?? tool),
    ],
    // Rules are fixed when a session starts and the scope is not, so we are asked about every edit.
    ask: EDITING,
    deny: [rule("Edit", `/${realpathSync(program.cwd)}/${STATE_FOLDER}/**`.replace(/[[\]]/g, "\\$&"))],
  };
}

/** Whether any settings take commands out of the sandbox. A rule that allows every command would allow those too. */
function exemptsCommands({ cwd, env }: Job["program"]): boolean {
  const managed = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
  const projects = [cwd, env.TEAM_CHECKOUT ?? cwd].map((folder) => join(folder, ".claude"));
  return [managed, join(managed, "managed-settings.d"), homeOf(env), ...projects]
    .flatMap((folder) => namesIn(folder).flatMap((name) => (name.endsWith(".json") ? join(folder, name) : [])))
    .map((path) => parseJson<{ sandbox?: { excludedCommands?: string[] } }>(readIfPresent(path) ?? ""))
    .some((settings) => settings?.sandbox?.excludedCommands?.length);
}

async function sandboxFor({ caches, program }: Job): Promise<object> {
  // One slash would start at the folder of the settings file.
  const absolute = (paths: string[] = []): string[] => paths.map((path) => `/${path}`);
  return {
    enabled: true,
    autoAllowBashIfSandboxed: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    network: { allowLocalBinding: true },
    // In a linked worktree it would let commands write nearly all of the shared git folder.
    filesystem: { allowWrite: absolute(caches), denyWrite: absolute(await othersGitFiles(program)) },
  };
}

async function permitTool({ report, program }: Job, desk: Desk): Promise<AgentTool> {
  const { z } = await import("zod");
  return agentTool({
    name: PERMIT,
    description: "Decides on a tool call.",
    input: z.object({ tool_name: z.string(), input: z.record(z.string(), z.unknown()) }),
    async call({ tool_name: tool, input }, signal) {
      const call = `${tool} ${subjectOf(input, program.cwd)}`.trim();
      const file = EDITING.includes(tool) && (input.file_path ?? input.notebook_path);
      const message =
        typeof file === "string" ? await desk.objectionToEdit(file) : await objectionToUnlisted(desk, call, signal);
      if (message) report("denied", call);
      return JSON.stringify(message ? { behavior: "deny", message } : { behavior: "allow", updatedInput: input });
    },
  });
}

function subjectOf(input: Record<string, unknown> | undefined, cwd: string): string {
  const { file_path: file, command, pattern, url, host } = input ?? {};
  return `${file ?? command ?? pattern ?? url ?? host ?? ""}`.replace(`${cwd}/`, "");
}

/** Returns the function that puts each event into the feed. */
function reporter({ report, program: { cwd } }: Job): (event: ClaudeEvent) => void {
  const edits = new Map<string | undefined, string>();
  return ({ type, message, permission_denials: denials = [] }) => {
    for (const { tool_name: tool, tool_input: input } of denials)
      report("denied", `${tool} ${subjectOf(input, cwd)}`.trim());
    for (const { id, text = "", name, input, ...result } of Array.isArray(message?.content) ? message.content : []) {
      const subject = subjectOf(input, cwd);
      // An edit counts only once it is made.
      if (type !== "assistant") report("edited", (!result.is_error && edits.get(result.tool_use_id)) || "");
      else if (!name) report("said", text);
      else if (name === "StructuredOutput") report("said", `${input?.summary ?? ""}`);
      else if (name === "Bash") report("ran", subject);
      else if (EDITING.includes(name)) edits.set(id, subject);
      else if (READING.includes(name)) report("read", subject);
      else report("called", `${name.replace(`mcp__${SERVER_NAME}__`, "")} ${subject}`.trim());
    }
  };
}

function failureOf(event: ClaudeEvent): HostOutcome {
  const { subtype, result, errors = [], api_error_status: status } = event;
  // An answer that kept missing the schema is no answer, which is refused and sent back.
  if (subtype === "error_max_structured_output_retries") return {};
  const failure = [result, ...errors].filter(Boolean).join("\n") || subtype;
  if (subtype === "error_max_budget_usd") return { failure, cause: "budget" };
  if (event.startup_failure_reason === "sandbox_required_unavailable") return { failure, cause: "sandbox" };
  if (failure?.includes("No conversation found")) return { failure, cause: "session" };
  return { failure, cause: isTransient(status, failure) ? "transient" : undefined };
}

function totalsOf(totals: Totals | undefined): Usage | undefined {
  return addUsage(
    ...Object.values(totals?.modelUsage ?? {}).map((used) => ({
      inputTokens: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
      outputTokens: used.outputTokens,
      costUsd: used.costUSD,
    })),
  );
}

function storedTotals(session: string | undefined, env: Environment): Usage | undefined {
  return totalsOf(recordsWith<Totals>("totalCostUSD", session && transcriptOf(session, env)).at(-1));
}

function homeOf(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), ".claude");
}

function transcriptOf(session: string, env: Environment): string | undefined {
  const projects = join(homeOf(env), "projects");
  return namesIn(projects)
    .map((project) => join(projects, project, `${session}.jsonl`))
    .find(existsSync);
}
