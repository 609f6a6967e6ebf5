import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Usage } from "../../generated/types.ts";
import { ifPresent, replaceFile } from "../../system/files.ts";
import { type Environment, runProgram } from "../../system/program.ts";
import type { Access } from "./access.ts";
import { exitFailure, type Host, type Job, usageSince } from "./host.ts";
import { parseJson, recordsWith, runEvents } from "./json-lines.ts";
import { fromStrict, hostSchema } from "./output-schema.ts";

/** Codex gives no status beside its message. */
const TRANSIENT = /status:? (408|429|5\d\d)|high demand|at capacity|overloaded|disconnected|connection|timed out/i;

interface Tokens {
  input_tokens: number;
  output_tokens: number;
}

interface CodexEvent {
  type: string;
  thread_id?: string;
  item?: { type: string; text?: string; command?: string; changes?: { path: string }[] };
  usage?: Tokens;
  error?: { message: string };
}

const overrides = (...settings: string[]): string[] => settings.flatMap((setting) => ["-c", setting]);

/** Tools that would act outside the sandbox, or start further agents. */
const NO_EXTRAS = overrides("features.apps=false", "features.plugins=false", "features.multi_agent=false");

/** `codex exec`. Its sandbox confines an agent to the worktree, or to reading. */
export function codexHost(name: string, file: string): Host {
  return {
    name,
    answers: true,
    resubmits: true,
    async run(job) {
      const { access, schema, model, program } = job;
      const servers = await withoutServers(file, job);
      if (!Array.isArray(servers)) return { ...servers, session: job.session };
      const schemaFile = `${program.log}.schema.json`;
      replaceFile(schemaFile, JSON.stringify(hostSchema(schema, true)));
      const args = [
        // These must come before `resume`. Without --cd, a resumed session works in the folder where it began.
        ...["exec", `--cd=${program.cwd}`, ...confinement(access), ...NO_EXTRAS, ...servers],
        ...(model ? [`--model=${model}`] : []),
        ...(job.session ? ["resume", job.session] : []),
        ...["--json", "--output-schema", schemaFile, "-"],
      ];
      const before = storedTotals(job.session, program.env);
      let { session } = job;
      let ending: CodexEvent | undefined;
      let said = "";
      const exit = await runEvents<CodexEvent>(file, args, job, (event) => {
        const { type, thread_id: thread, item } = event;
        session = thread ?? session;
        if (type === "turn.completed" || type === "turn.failed") ending = event;
        if (item?.type === "agent_message") said = item.text ?? "";
        return item?.command ?? item?.changes?.[0]?.path.replace(`${program.cwd}/`, "") ?? item?.text;
      });
      const usage = usageSince(before, totalsOf(ending?.usage) ?? storedTotals(session, program.env));
      const message = ending?.error?.message;
      const failure = message ? (parseJson<CodexEvent>(message)?.error?.message ?? message) : exitFailure(exit);
      if (failure) return { failure, cause: TRANSIENT.test(message ?? "") ? "transient" : undefined, session, usage };
      return { answer: fromStrict(parseJson(said), schema), session, usage };
    },
    findSession(id, env) {
      const rollout = rolloutOf(id, env);
      return rollout
        ? { folder: recordsWith<{ payload?: { cwd?: string } }>("cwd", rollout)[0]?.payload?.cwd }
        : undefined;
    },
  };
}

function confinement({ tools, write, limits }: Access): string[] {
  const has = (tool: string): boolean => tools.includes(tool) && !limits.has(tool);
  // Tests write caches and build output. Codex cannot tell commands apart, so a role with only some gets no writing.
  const sandbox = write.length > 0 || has("Bash") ? "workspace-write" : "read-only";
  return [
    `--sandbox=${sandbox}`,
    ...overrides('approval_policy="never"'),
    ...(has("WebSearch") ? [] : overrides('web_search="disabled"')),
    // It reads files through its shell.
    ...(has("Read") || has("Bash") ? [] : overrides("features.shell_tool=false")),
  ];
}

/** MCP servers run outside the sandbox, and can only be turned off by name. */
async function withoutServers(file: string, { program }: Job): Promise<string[] | { failure: string }> {
  let listing = "";
  const exit = await runProgram(file, [...NO_EXTRAS, "mcp", "list", "--json"], {
    ...program,
    // The listing holds the servers' secrets.
    log: undefined,
    onOutput: (text, stream) => {
      if (stream === "stdout") listing += text;
    },
  });
  const servers = parseJson<{ name: string }[]>(listing);
  if (!servers) return { failure: exitFailure(exit) ?? "codex mcp list --json gave no list." };
  return overrides(`mcp_servers={${servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`).join()}}`);
}

function totalsOf(tokens: Tokens | undefined): Usage | undefined {
  return tokens && { inputTokens: tokens.input_tokens, outputTokens: tokens.output_tokens };
}

function storedTotals(session: string | undefined, env: Environment): Usage | undefined {
  type Count = { payload?: { info?: { total_token_usage?: Tokens } } };
  const counts = recordsWith<Count>("total_token_usage", session && rolloutOf(session, env));
  return totalsOf(counts.at(-1)?.payload?.info?.total_token_usage);
}

function rolloutOf(session: string, env: Environment): string | undefined {
  const folder = join(env.CODEX_HOME || join(env.HOME ?? homedir(), ".codex"), "sessions");
  const names = ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" }));
  const name = names?.find((each) => each.endsWith(`-${session}.jsonl`));
  return name && join(folder, name);
}
