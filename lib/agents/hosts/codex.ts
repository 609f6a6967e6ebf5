import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { stringify as toml } from "smol-toml";
import type { Usage } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { ifPresent, readIfPresent } from "../../system/files.ts";
import type { Environment } from "../../system/program.ts";
import type { ServerCommand } from "../tools/server.ts";
import { SERVER_NAME, TOOL_TIMEOUT_SECONDS } from "../tools/tool.ts";
import { hasWhole } from "./access.ts";
import { exitOutcome, type Host, type HostKind, type HostOutcome, isTransient, type Job, usageSince } from "./host.ts";
import { askProgram, Messages, parseJson, recordsWith, runEvents } from "./json-lines.ts";
import { fromStrict, hostSchema } from "./output-schema.ts";
import { hook, MANAGER_TIMEOUT_SECONDS, type Prepared, type Profile, SHARED_SKILLS, skillCommand } from "./profile.ts";

/** A call that it refuses is no event, only a line of its log. */
const REJECTION = /tools::router: error=(?:.*Rejected\(\\"(.*)\\"\)|(.*rejected.*))/;
/** When a usage limit ends, in local time: "6:14 PM", or "Jan 5th, 2027 1:46 AM". */
const TRY_AGAIN = /try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i;
const MINUTE_MS = 60_000;

interface Tokens {
  input_tokens: number;
  output_tokens: number;
}

interface Item {
  type: string;
  text?: string;
  command?: string;
  commandActions?: { command: string }[];
  tool?: string;
  query?: string;
  changes?: { path: string }[];
}

/** A line from its app server: a reply, a notification, or a request of its own. */
interface Message {
  id?: number | string;
  method?: string;
  params?: {
    item?: Item;
    turn?: { status: string; error?: { message: string } };
    tokenUsage?: { total: { inputTokens: number; outputTokens: number } };
  };
  result?: { thread?: { id: string }; turn?: { id: string } };
  error?: { message: string };
}

type Request = (method: string, params: object) => Promise<NonNullable<Message["result"]>>;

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

export const codex: HostKind & Prepared = {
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

/** One turn through `codex app-server`. Unlike `codex exec`, that takes further words while the turn runs. */
async function turn(file: string, job: Job, server?: ServerCommand): Promise<HostOutcome> {
  const { schema, program } = job;
  const listing = await askProgram<{ name: string }[]>(file, [...NO_EXTRAS, "mcp", "list", "--json"], program);
  if (!listing.value) return { failure: "codex mcp list --json gave no list.", ...exitOutcome(listing.exit) };
  const args = [
    ...["app-server", ...confinement(job), ...NO_EXTRAS, ...onlyServer(server, listing.value)],
    // A key from the environment must not replace the stored login.
    ...(program.env.CODEX_API_KEY ? overrides('cli_auth_credentials_store="ephemeral"') : []),
  ];
  const before = storedTotals(job.session, program.env);
  const input = new Messages();
  const replies = new Map<Message["id"], (reply: Message) => void>();
  let { session } = job;
  let totals: Usage | undefined;
  let message: string | undefined;
  let said = "";

  const request: Request = (method, params) =>
    new Promise((resolve, reject) => {
      const id = replies.size;
      replies.set(id, ({ result, error }) => (result ? resolve(result) : reject(error)));
      if (!input.send({ id, method, params })) reject();
    });
  const onMessage = (received: Message): void => {
    const { id, method, params: { item, turn: ended, tokenUsage } = {} } = received;
    if (!method) return void replies.get(id)?.(received);
    if (id !== undefined) input.send({ id, error: { code: -32601, message: say("agent.denied") } });
    if (tokenUsage) totals = { inputTokens: tokenUsage.total.inputTokens, outputTokens: tokenUsage.total.outputTokens };
    if (item) reportItem(job, item, method === "item/completed");
    if (item?.type === "agentMessage") said = item.text ?? "";
    if (method !== "turn/completed") return;
    message = ended?.status === "completed" ? undefined : (ended?.error?.message ?? ended?.status);
    input.end();
  };
  const onSession = (id: string): void => {
    session = id;
    job.onSession(id);
  };
  beginTurn({ ...job, onSession }, request, input).catch((error) => {
    message ??= error?.message;
    input.end();
  });
  const exit = await runEvents(file, args, { ...program, input }, onMessage, (line) => {
    const [, command, rejection = command] = REJECTION.exec(stripVTControlCharacters(line)) ?? [];
    if (rejection) job.report("denied", rejection);
  });
  input.end();
  for (const reply of replies.values()) reply({});

  const usage = usageSince(before, totals ?? storedTotals(session, program.env));
  if (!message || exit.stopped) return { ...exitOutcome(exit), answer: fromStrict(parseJson(said), schema), usage };
  return {
    failure: parseJson<Message>(message)?.error?.message ?? message,
    cause: message.includes("no rollout found") ? "session" : isTransient(undefined, message) ? "transient" : undefined,
    resetsAt: resetOf(message, session, program.env),
    usage,
  };
}

async function beginTurn(job: Job, request: Request, input: Messages): Promise<void> {
  const { model, session, program } = job;
  const asInput = (text: string): object[] => [{ type: "text", text }];
  await request("initialize", { clientInfo: { name: "team", version: "1" } });
  input.send({ method: "initialized" });
  const apiKey = program.env.CODEX_API_KEY;
  if (apiKey) await request("account/login/start", { type: "apiKey", apiKey });
  const settings = { model, approvalPolicy: "never", sandbox: sandboxOf(job) };
  const { thread } = session
    ? // Without a folder, it would work in the one where the session began.
      await request("thread/resume", { ...settings, threadId: session, cwd: program.cwd, excludeTurns: true })
    : // Given a folder, it would enter that as trusted in the user's settings.
      await request("thread/start", settings);
  const threadId = thread?.id as string;
  job.onSession(threadId);
  const outputSchema = hostSchema(job.schema, true);
  const { turn: begun } = await request("turn/start", { threadId, input: asInput(job.prompt), outputSchema });
  await job.inbox.listen(async (words) => {
    await request("turn/steer", { threadId, expectedTurnId: begun?.id, input: asInput(words) });
    return true;
  });
}

function reportItem({ report, program }: Job, item: Item, isComplete: boolean): void {
  const { type, text = "", command, commandActions = [], tool, query, changes = [] } = item;
  if (!isComplete) {
    // `command` is wrapped in a call of the shell. An only action is the line as the model wrote it.
    if (command) report("ran", (commandActions.length === 1 && commandActions[0]?.command) || command);
    if (tool) report("called", tool);
    return;
  }
  for (const { path } of changes) report("edited", path.replace(`${program.cwd}/`, ""));
  if (type === "webSearch") report("called", `web_search ${query}`);
  if (type === "agentMessage") report("said", `${parseJson<{ summary?: string }>(text)?.summary ?? text}`);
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

/** Tests write caches and build output. Codex cannot tell commands apart, so a role with only some gets no writing. */
function sandboxOf({ access }: Job): string {
  return access.write.length > 0 || hasWhole(access, "Bash") ? "workspace-write" : "read-only";
}

function confinement({ access, caches = [] }: Job): string[] {
  const has = (tool: string): boolean => hasWhole(access, tool);
  return [
    ...overrides(`sandbox_workspace_write.writable_roots=${JSON.stringify(caches)}`),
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
