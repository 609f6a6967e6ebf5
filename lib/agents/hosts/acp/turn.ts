// One turn of an ACP agent: start its program, open or load the session, and prompt until nothing is left to say.

import { PassThrough, Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { say } from "../../../messages/catalogue.ts";
import { lines } from "../../../messages/text-layout.ts";
import { sleep } from "../../../system/processes.ts";
import { runProgram } from "../../../system/program.ts";
import { type ServerCommand, withToolServer } from "../../tools/server.ts";
import { SERVER_NAME } from "../../tools/tool.ts";
import { exitOutcome, type HostOutcome, isTransient, type Job, usageSince } from "../host.ts";
import { parseJson } from "../json-lines.ts";
import { hostSchema } from "../output-schema.ts";
import type { AcpAgent, Launch } from "./agent.ts";
import { LateAnswers } from "./late-answers.ts";
import { objectionTo } from "./permissions.ts";
import { Updates } from "./updates.ts";

/** A program of the same name that is no agent may never answer. */
const GREETING_MS = 120_000;
/** Some agents store their last message in the background, and exit without waiting for that. */
const SETTLING_MS = 300;
/** How long an agent has to store its session and exit, once its input has ended. */
const PARTING_MS = 5000;
const MOST_EXPLANATIONS = 10;
const AUTHENTICATION_REQUIRED = -32000;

/** What we keep of a session. The protocol ties it to a folder, and reports its whole cost rather than a turn's. */
interface Session {
  id: string;
  folder: string;
  costUsd?: number;
}

class LostSession extends Error {}

export async function runTurn(agent: AcpAgent, file: string, job: Job): Promise<HostOutcome> {
  const obstacle = await agent.loginProblem?.(job.program);
  if (obstacle) return { failure: `${obstacle.message} ${obstacle.action}` };
  const turn = new Turn(agent, file, job);
  if (!job.desk) return turn.run();
  return withToolServer(
    job.desk.tools.map((tool) => turn.late.wrap(tool, () => turn.prompting.signal)),
    (server) => turn.run(server),
  );
}

class Turn {
  readonly #ended = new AbortController();
  readonly late = new LateAnswers(this.#ended.signal, (message) => this.#add(message));
  /** Aborted when the prompt under way has been cancelled. */
  prompting = new AbortController();
  readonly #agent: AcpAgent;
  readonly #file: string;
  readonly #job: Job;
  /** What the next prompt says. */
  readonly #next: string[] = [];
  readonly #objections = new Set<string>();
  /** Absent while a loaded session is replayed. */
  #updates?: Updates;
  #hasReplayed = false;
  /** Absent if the agent cannot go on with a session. */
  #kept?: Session;
  #wake = (): void => {};

  constructor(agent: AcpAgent, file: string, job: Job) {
    this.#file = file;
    this.#agent = agent;
    this.#job = job;
  }

  async run(server?: ServerCommand): Promise<HostOutcome> {
    const file = this.#file;
    const { program } = this.#job;
    const launch = this.#agent.launch(this.#job);
    const [input, output] = [new PassThrough(), new PassThrough()];
    const stop = new AbortController();
    let complaints = "";
    const exited = runProgram(file, launch.args, {
      ...program,
      // Some take their folder from PWD.
      env: { ...program.env, ...launch.env, PWD: program.cwd },
      input,
      signal: AbortSignal.any([stop.signal, program.signal ?? []].flat()),
      onOutput(text, stream) {
        if (stream === "stdout") output.write(text);
        else complaints = (complaints + text).slice(-2000);
      },
    }).finally(() => {
      this.#ended.abort();
      this.#wake();
      output.end();
    });
    const conversed = acp
      .client({ name: "team" })
      .onNotification("session/update", ({ params }) => {
        this.#hasReplayed ||= params.update.sessionUpdate === "user_message_chunk";
        this.#updates?.take(params.update);
      })
      .onRequest("session/request_permission", ({ params }) => this.#decide(params))
      .connectWith(
        acp.ndJsonStream(Writable.toWeb(input), Readable.toWeb(output) as ReadableStream<Uint8Array>),
        (connection) => this.#converse(connection, launch, server),
      )
      // An error that follows the program's end says only that the connection is closed.
      .catch((error) => (this.#ended.signal.aborted ? undefined : failureOf(error, file)))
      .finally(async () => {
        await sleep(SETTLING_MS, this.#ended.signal);
        input.end();
        void sleep(PARTING_MS, this.#ended.signal).then(() => stop.abort());
      });
    const [exit, outcome] = await Promise.all([exited, conversed]);
    await this.late.settled();
    const died = { failure: lines(say("hosts.leftEarly", { program: file }), complaints.trim()) };
    return { ...(outcome ?? { ...died, ...exitOutcome({ ...exit, tail: complaints.trim() }) }), usage: this.#usage() };
  }

  #usage(): HostOutcome["usage"] {
    const { tokens, cost: costUsd } = this.#updates ?? {};
    const session = this.#kept;
    if (costUsd === undefined) return tokens;
    if (session) this.#keep({ ...session, costUsd });
    return { ...tokens, ...usageSince({ costUsd: session?.costUsd }, { costUsd }) };
  }

  #keep(session: Session): void {
    this.#kept = session;
    this.#job.onSession(JSON.stringify(session));
  }

  async #converse(agent: acp.ClientContext, launch: Launch, server?: ServerCommand): Promise<HostOutcome> {
    const sessionId = await this.#open(agent, launch, server);
    const { prompt, schema, inbox } = this.#job;
    const updates = new Updates(this.#job);
    this.#updates = updates;
    this.#next.push(prompt, say("agent.acpRules"), JSON.stringify(hostSchema(schema)));
    let isOver = false;
    this.prompting.abort();
    // The protocol has no way to add to a prompt, so the agent is interrupted and prompted again.
    await inbox.listen(async (words) => {
      if (isOver) return false;
      this.#add(`${words}\n\n${say("agent.carryOn")}`);
      if (this.prompting.signal.aborted) return true;
      this.prompting.abort();
      await agent.notify("session/cancel", { sessionId });
      return true;
    });
    for (let explained = 0; ; ) {
      const stopReason = await this.#prompt(agent, sessionId, updates);
      // A denial carries no reason, and some agents take it for the end of their turn.
      if (!updates.answer && this.#objections.size > 0 && explained++ < MOST_EXPLANATIONS)
        this.#next.push(...this.#objections, say("agent.carryOn"));
      if (this.#next.length === 0 && this.late.isAwaiting) await new Promise<void>((wake) => (this.#wake = wake));
      if (this.#next.length > 0) continue;
      isOver = true;
      return stopReason === "end_turn" || updates.answer
        ? { answer: updates.answer }
        : { failure: say("hosts.stoppedFor", { reason: stopReason }) };
    }
  }

  /** Says all that is waiting, and returns why the agent stopped. */
  async #prompt(agent: acp.ClientContext, sessionId: string, updates: Updates): Promise<acp.StopReason> {
    const text = this.#next.splice(0).join("\n\n");
    this.prompting = new AbortController();
    this.#objections.clear();
    updates.beginPrompt();
    const { stopReason, usage } = await agent
      .request("session/prompt", { sessionId, prompt: [{ type: "text", text }] })
      .catch((error): acp.PromptResponse => {
        // Some agents answer a cancelled prompt with an error.
        if (this.prompting.signal.aborted && error instanceof acp.RequestError) return { stopReason: "cancelled" };
        throw error;
      });
    // Interrupted so early, it may not have stored the prompt.
    if (this.prompting.signal.aborted && !updates.hasResponded) this.#next.unshift(text);
    this.prompting.abort();
    updates.endMessage();
    if (!this.#agent.miscountsTokens) updates.countTokens(usage);
    return stopReason;
  }

  #add(message: string): void {
    this.#next.push(message);
    this.#wake();
  }

  /** Returns the session's id. */
  async #open(agent: acp.ClientContext, launch: Launch, server?: ServerCommand): Promise<string> {
    const { program, session, model } = this.#job;
    const { cwd } = program;
    const greeted = agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} });
    const greeting = await Promise.race([greeted, sleep(GREETING_MS, this.#ended.signal)]);
    if (!greeting) throw new Error(say("hosts.noGreeting"));
    const { loadSession, sessionCapabilities } = greeting.agentCapabilities ?? {};
    const place = { cwd, mcpServers: server ? [{ name: SERVER_NAME, ...server, env: [] }] : [] };

    const earlier = parseJson<Session>(session ?? "");
    const load = async (): Promise<acp.NewSessionResponse> => {
      const { id: sessionId, folder } = earlier ?? {};
      if (!sessionId || !folder || (folder !== cwd && !this.#agent.moveSession)) throw new LostSession();
      if (folder !== cwd) await this.#agent.moveSession?.({ id: sessionId, from: folder, file: this.#file }, program);
      const request: acp.LoadSessionRequest = { ...place, sessionId };
      const loaded = await (loadSession
        ? agent.request("session/load", request)
        : agent.request("session/resume", request));
      // Loading replays the session. Some agents open an empty one for an id that they do not know.
      if (loadSession && !this.#hasReplayed) throw new LostSession();
      return { ...(loaded as acp.LoadSessionResponse), sessionId };
    };
    const opened: Promise<acp.NewSessionResponse> = session
      ? load().catch((error) => Promise.reject(new LostSession(error.message)))
      : agent.request("session/new", place);
    const { sessionId, configOptions } = await opened;
    if (loadSession || sessionCapabilities?.resume) this.#keep({ ...earlier, id: sessionId, folder: cwd });

    if (model && !launch.setsModel) {
      const option = configOptions?.find(({ category }) => category === "model");
      if (!option) throw new Error(say("hosts.noModelChoice", { model }));
      await agent.request("session/set_config_option", { sessionId, configId: option.id, value: model });
    }
    return sessionId;
  }

  async #decide({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    const cancelled = { outcome: { outcome: "cancelled" } } as const;
    const call = this.#updates?.whole(toolCall);
    const signal = AbortSignal.any([this.prompting.signal, this.#ended.signal]);
    const objection = call && (await objectionTo(this.#job, call, signal));
    if (!call || signal.aborted) return cancelled;
    // Never "always": the agent would stop asking, and might store that in the user's settings.
    const option = options.find(({ kind }) => kind === (objection ? "reject_once" : "allow_once"));
    this.#updates?.decided(call, !objection && option !== undefined);
    if (objection) this.#objections.add(objection);
    return option ? { outcome: { outcome: "selected", optionId: option.optionId } } : cancelled;
  }
}

function failureOf(error: Error & { code?: number; data?: unknown }, program: string): HostOutcome {
  const { message, code, data } = error;
  if (error instanceof LostSession) return { failure: message || say("hosts.lostSession"), cause: "session" };
  if (code === AUTHENTICATION_REQUIRED) return { failure: `${say("hosts.logIn", { program })} ${message}` };
  const { details } = (data ?? {}) as { details?: unknown };
  const failure = typeof details === "string" ? details : message;
  return { failure, cause: isTransient(code && code > 0 ? code : undefined, failure) ? "transient" : undefined };
}
