import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Usage } from "../../generated/types.ts";
import { isGlob, matches } from "../../protocol/globs.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import { addUsage } from "../../protocol/state.ts";
import { namesIn, replaceFile } from "../../system/files.ts";
import { isRunning, type ProcessId } from "../../system/processes.ts";
import type { Environment } from "../../system/program.ts";
import type { Access } from "./access.ts";
import { exitFailure, type Host, type HostOutcome, usageSince } from "./host.ts";
import { recordsWith, runEvents } from "./json-lines.ts";
import { hostSchema } from "./output-schema.ts";

interface Totals {
  modelUsage?: Record<
    string,
    Record<"inputTokens" | "outputTokens" | "cacheReadInputTokens" | "cacheCreationInputTokens" | "costUSD", number>
  >;
}

interface ClaudeEvent extends Totals {
  type: string;
  subtype?: string;
  session_id?: string;
  message?: { content?: { text?: string; name?: string; input?: Record<string, unknown> }[] };
  is_error?: boolean;
  api_error_status?: number | null;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
}

/** Claude Code in print mode. Under `dontAsk` it denies whatever no rule allows. */
export function claudeHost(name: string, file: string): Host {
  return {
    name,
    answers: true,
    resubmits: true,
    priced: true,
    async run(job) {
      const { access, schema, model, allowance, program } = job;
      const settings = `${program.log}.settings.json`;
      replaceFile(settings, JSON.stringify({ permissions: permissionsFor(access, realpathSync(program.cwd)) }));
      const args = [
        ...["--print", "--output-format=stream-json", "--verbose", "--permission-mode=dontAsk", "--strict-mcp-config"],
        ...["--tools", access.tools.join(","), "--settings", settings],
        ...["--json-schema", JSON.stringify(hostSchema(schema))],
        ...(model ? [`--model=${model}`] : []),
        ...(job.session ? [`--resume=${job.session}`] : []),
        ...(allowance ? [`--max-budget-usd=${allowance.toFixed(6)}`] : []),
      ];
      const before = storedTotals(job.session, program.env);
      let { session } = job;
      let last: ClaudeEvent | undefined;
      const exit = await runEvents<ClaudeEvent>(file, args, job, (event) => {
        session = event.session_id ?? session;
        if (event.type === "result") last = event;
        return event.type === "assistant" ? describeStep(event, program.cwd) : undefined;
      });
      // A turn that was stopped prints no totals, but stores them.
      const usage = usageSince(before, totalsOf(last) ?? storedTotals(session, program.env));
      const ending = last?.is_error ? failureOf(last) : { failure: exitFailure(exit), answer: last?.structured_output };
      return { ...ending, session, usage };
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

/** Reading needs no rule inside the worktree, and gets none outside it. */
function permissionsFor({ tools, write, commands, limits }: Access, root: string): Record<"allow" | "deny", string[]> {
  const rule = (tool: string, content: string): string => `${tool}(${content.replace(/[\\()]/g, "\\$&")})`;
  const edit = (pattern: string): string[] =>
    withoutBraces(pattern)
      .flatMap((each) => (isGlob(pattern) ? each : [each, `${each}/**`]))
      .map((each) => rule("Edit", `/${root}/${each}`.replace(/[[\]]/g, "\\$&")));
  const allowed = write.filter((pattern) => !pattern.startsWith("!"));
  // A denial beats every allowance here, while an output that comes before an exclusion is writable.
  const excluded = write
    .flatMap((pattern) => (pattern.startsWith("!") ? pattern.slice(1) : []))
    .filter((pattern) => !allowed.some((each) => !isGlob(each) && matches(pattern, each)));
  const web = tools.filter((tool) => tool.startsWith("Web"));
  return {
    allow: [
      ...allowed.flatMap(edit),
      ...commands.map((command) => rule("Bash", command)),
      ...web.flatMap((tool) => limits.get(tool)?.map((limit) => rule(tool, limit)) ?? tool),
    ],
    deny: [...excluded, STATE_FOLDER].flatMap(edit),
  };
}

/** Rules are gitignore patterns, which have no braces. */
function withoutBraces(pattern: string): string[] {
  const [, start, choices, end] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  return choices ? [...new Set(choices.split(",").flatMap((each) => withoutBraces(start + each + end)))] : [pattern];
}

function describeStep({ message }: ClaudeEvent, cwd: string): string | undefined {
  const { text, name, input = {} } = message?.content?.at(-1) ?? {};
  return name ? `${name} ${input.file_path ?? input.command ?? input.pattern ?? ""}`.replace(`${cwd}/`, "") : text;
}

function failureOf({ subtype, result, errors = [], api_error_status: status }: ClaudeEvent): HostOutcome {
  // An answer that kept missing the schema is no answer, which is refused and sent back.
  if (subtype === "error_max_structured_output_retries") return {};
  const failure = [result, ...errors].filter(Boolean).join("\n") || subtype;
  if (subtype === "error_max_budget_usd") return { failure, cause: "budget" };
  const isTransient = status
    ? status >= 500 || status === 408 || status === 429
    : /connect|timed? ?out|overloaded/i.test(failure ?? "");
  return { failure, cause: isTransient ? "transient" : undefined };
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
