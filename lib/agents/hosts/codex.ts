import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { stringify as toml } from "smol-toml";
import type { Usage } from "../../generated/types.ts";
import { TeamError } from "../../messages/errors.ts";
import { ifPresent, readIfPresent, replaceFile } from "../../system/files.ts";
import type { Environment } from "../../system/program.ts";
import type { ServerCommand } from "../tools/server.ts";
import { SERVER_NAME, TOOL_TIMEOUT_SECONDS } from "../tools/tool.ts";
import { exitOutcome, type Host, type HostKind, type HostOutcome, type Job, usageSince } from "./host.ts";
import { askProgram, parseJson, recordsWith, runEvents } from "./json-lines.ts";
import { fromStrict, hostSchema } from "./output-schema.ts";
import { hook, MANAGER_TIMEOUT_SECONDS, type Profile, SHARED_SKILLS, skillCommand } from "./profile.ts";

/** A call that it refuses is no event, only a line of its log. */
const REJECTION = /tools::router: error=(?:.*Rejected\(\\"(.*)\\"\)|(.*rejected.*))/;
/** When a usage limit ends, in local time: "6:14 PM", or "Jan 5th, 2027 1:46 AM". */
const TRY_AGAIN = /try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i;
const MINUTE_MS = 60_000;
/** Codex gives no status beside its message. */
const TRANSIENT = /status:? (408|429|5\d\d)|high demand|at capacity|overloaded|disconnected|connection|timed out/i;

interface Tokens {
  input_tokens: number;
  output_tokens: number;
}

interface CodexEvent {
  type: string;
  thread_id?: string;
  item?: { type: string; text?: string; command?: string; tool?: string; changes?: { path: string }[] };
  usage?: Tokens;
  error?: { message: string };
}

const overrides = (...settings: string[]): string[] => settings.flatMap((setting) => ["-c", setting]);

/** Tools that would act outside the sandbox, or start further agents. */
const NO_EXTRAS = overrides("features.apps=false", "features.plugins=false", "features.multi_agent=false");

const profile: Profile = {
  skills: SHARED_SKILLS,
  agent({ name, description, tools, model, prompt }) {
    // One that edits gets the session's sandbox, which naming a mode could widen. The guard reads this key too.
    const sandbox = tools.includes("Edit") || tools.includes("Write") ? undefined : "read-only";
    const search = tools.includes("WebSearch") ? undefined : "disabled";
    const fields = { name, description, model, sandbox_mode: sandbox, web_search: search };
    return [`.codex/agents/${name}.toml`, `${toml({ ...fields, developer_instructions: prompt }).trim()}\n`];
  },
  command: (command) => skillCommand(SHARED_SKILLS, `$${command.name}`, command),
  settings: (program) => [hook(".codex/hooks.json", "PreToolUse", "Edit|Write", program)],
  tomlServer: (program) => ({
    file: ".codex/config.toml",
    // Codex hands a server no other variables, and by the first two team knows an agent from a person.
    server: {
      command: program,
      args: ["mcp"],
      env_vars: ["TEAM_TASK", "TEAM_HANDOFF", "TEAM_LANG"],
      tool_timeout_sec: MANAGER_TIMEOUT_SECONDS,
    },
  }),
};

export const codex: HostKind = {
  profile,
  open,
  nestingVariables: [
    ...["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI"],
    ...["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  ],
};

function open(name: string, file: string): Host {
  return {
    name,
    answers: true,
    resubmits: true,
    servesTools: true,
    async run(job) {
      if (!job.desk) return turn(file, job);
      const { withToolServer } = await import("../tools/server.ts");
      return withToolServer(job.desk.tools, (server) => turn(file, job, server));
    },
    // It brings its own. Ports would need the whole network opened, and git the whole shared git folder.
    findSandbox: async () => ({ gitWrites: false, ports: false }),
    async loginProblem(place) {
      const { env } = place;
      // It reports only on a stored login, which a key or another provider does not need.
      const config = readIfPresent(join(homeOf(env), "config.toml")) ?? "";
      if (env.CODEX_API_KEY || /^\s*model_provider\s*=\s*["'](?!openai["'])/m.test(config)) return undefined;
      const { exit } = await askProgram(file, ["login", "status"], place);
      return exit.tail.includes("Not logged in")
        ? new TeamError("HOST_LOGGED_OUT", { host: name, command: [file, "login"] })
        : undefined;
    },
    findSession(id, env) {
      const rollout = rolloutOf(id, env);
      return rollout
        ? { folder: recordsWith<{ payload?: { cwd?: string } }>("cwd", rollout)[0]?.payload?.cwd }
        : undefined;
    },
  };
}

/** One run of `codex exec`. Its sandbox confines an agent to the worktree, or to reading. */
async function turn(file: string, job: Job, server?: ServerCommand): Promise<HostOutcome> {
  const { schema, model, program } = job;
  const listing = await askProgram<{ name: string }[]>(file, [...NO_EXTRAS, "mcp", "list", "--json"], program);
  if (!listing.value) return { failure: "codex mcp list --json gave no list.", ...exitOutcome(listing.exit) };
  const schemaFile = `${program.log}.schema.json`;
  replaceFile(schemaFile, JSON.stringify(hostSchema(schema, true)));
  const args = [
    // These must come before `resume`. Without --cd, a resumed session works in the folder where it began.
    ...["exec", `--cd=${program.cwd}`, ...confinement(job), ...NO_EXTRAS, ...onlyServer(server, listing.value)],
    ...(model ? [`--model=${model}`] : []),
    ...(job.session ? ["resume", job.session] : []),
    ...["--json", "--output-schema", schemaFile, "-"],
  ];
  const before = storedTotals(job.session, program.env);
  let { session } = job;
  let ending: CodexEvent | undefined;
  let said = "";
  const onEvent = (event: CodexEvent): void => {
    const { type, thread_id: thread, item } = event;
    session = thread ?? session;
    if (thread) job.onSession(thread);
    if (type === "turn.completed" || type === "turn.failed") ending = event;
    if (item?.type === "agent_message") said = item.text ?? "";
    if (type === "item.started" && item?.command) job.report("ran", item.command);
    if (type === "item.started" && item?.tool) job.report("called", item.tool);
    if (type !== "item.completed") return;
    for (const { path } of item?.changes ?? []) job.report("edited", path.replace(`${program.cwd}/`, ""));
    if (item?.type === "agent_message") job.report("said", parseJson<{ summary?: string }>(said)?.summary ?? said);
  };
  const exit = await runEvents(file, args, { ...program, input: job.prompt }, onEvent, (line) => {
    const [, command, rejection = command] = REJECTION.exec(line) ?? [];
    if (rejection) job.report("denied", rejection);
  });
  const usage = usageSince(before, totalsOf(ending?.usage) ?? storedTotals(session, program.env));
  const message = exit.stopped ? undefined : ending?.error?.message;
  if (!message) return { ...exitOutcome(exit), answer: fromStrict(parseJson(said), schema), usage };
  return {
    failure: parseJson<CodexEvent>(message)?.error?.message ?? message,
    cause: TRANSIENT.test(message) ? "transient" : undefined,
    resetsAt: resetOf(message, session, program.env),
    usage,
  };
}

/** The message gives the minute at which a usage limit ends. The session's file may have the second. */
function resetOf(message: string, session: string | undefined, env: Environment): number | undefined {
  const [, day, year, time] = TRY_AGAIN.exec(message) ?? [];
  if (!time) return undefined;
  const minute = Date.parse(`${day ? day + year : new Date().toDateString()} ${time}`);
  type Limits = { payload?: { rate_limits?: Record<string, { resets_at?: number } | null> } };
  const limits = recordsWith<Limits>("rate_limits", session && rolloutOf(session, env)).at(-1)?.payload?.rate_limits;
  const exact = Object.values(limits ?? {})
    .map((window) => (window?.resets_at ?? 0) * 1000)
    .find((at) => at >= minute && at < minute + MINUTE_MS);
  return exact ?? minute + MINUTE_MS;
}

function confinement({ access: { tools, write, limits }, caches = [] }: Job): string[] {
  const has = (tool: string): boolean => tools.includes(tool) && !limits.has(tool);
  // Tests write caches and build output. Codex cannot tell commands apart, so a role with only some gets no writing.
  const sandbox = write.length > 0 || has("Bash") ? "workspace-write" : "read-only";
  return [
    `--sandbox=${sandbox}`,
    ...(sandbox === "read-only" ? [] : caches.map((folder) => `--add-dir=${folder}`)),
    ...overrides('approval_policy="never"'),
    ...(has("WebSearch") ? [] : overrides('web_search="disabled"')),
    // It reads files through its shell.
    ...(has("Read") || has("Bash") ? [] : overrides("features.shell_tool=false")),
  ];
}

/** MCP servers run outside the sandbox, and the user's can only be turned off by name. */
function onlyServer(server: ServerCommand | undefined, configured: { name: string }[]): string[] {
  const quote = JSON.stringify;
  // Settings of the same name are merged, so ours must override what `team setup` gave its own server.
  const others = configured.filter(({ name }) => !server || name !== SERVER_NAME);
  const entries = others.map(({ name }) => `${quote(name)}={enabled=false}`);
  if (server) {
    const start = `command=${quote(server.command)},args=${quote(server.args)},enabled=true,required=true`;
    const use = `default_tools_approval_mode="approve",tool_timeout_sec=${TOOL_TIMEOUT_SECONDS}`;
    entries.push(`${SERVER_NAME}={${start},${use}}`);
  }
  return overrides(`mcp_servers={${entries.join()}}`);
}

function totalsOf(tokens: Tokens | undefined): Usage | undefined {
  return tokens && { inputTokens: tokens.input_tokens, outputTokens: tokens.output_tokens };
}

function storedTotals(session: string | undefined, env: Environment): Usage | undefined {
  type Count = { payload?: { info?: { total_token_usage?: Tokens } } };
  const counts = recordsWith<Count>("total_token_usage", session && rolloutOf(session, env));
  return totalsOf(counts.at(-1)?.payload?.info?.total_token_usage);
}

function homeOf(env: Environment): string {
  return env.CODEX_HOME || join(env.HOME ?? homedir(), ".codex");
}

function rolloutOf(session: string, env: Environment): string | undefined {
  const folder = join(homeOf(env), "sessions");
  const names = ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" }));
  const name = names?.find((each) => each.endsWith(`-${session}.jsonl`));
  return name && join(folder, name);
}
