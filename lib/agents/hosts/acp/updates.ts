import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import type { Usage } from "../../../generated/types.ts";
import { isRecord } from "../../../project/validation.ts";
import { addUsage } from "../../../protocol/state.ts";
import type { Job } from "../host.ts";
import { parseJson } from "../json-lines.ts";
import { deedOf, describeDeed } from "./permissions.ts";

/** A result is looked for among this many openings of an object, since each try reads the rest of the message. */
const MOST_OPENINGS = 200;

/** Follows what an agent tells of its work: for the feed, and for its result and usage. */
export class Updates {
  /** The tokens that it reported along the way. */
  tokens?: Usage;
  /** In US dollars, of the whole session. */
  cost?: number;
  /** The JSON object that ended its last message. */
  answer?: unknown;
  /** It has said or done something since the last prompt. */
  hasResponded = false;
  readonly #job: Job;
  readonly #calls = new Map<string, ToolCallUpdate>();
  readonly #reported = new Set<string>();
  #said = "";

  constructor(job: Job) {
    this.#job = job;
  }

  beginPrompt(): void {
    this.answer = undefined;
    this.hasResponded = false;
  }

  take(update: SessionUpdate): void {
    this.hasResponded ||= /^(agent|tool)_/.test(update.sessionUpdate);
    if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD") this.cost = update.cost.amount;
    if (update.sessionUpdate === "agent_message_chunk") {
      if (update.content.type === "text") this.#said += update.content.text;
      this.countTokens(update._meta?.usage);
    }
    if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return;
    const call = this.whole(update);
    if (!call.status || call.status === "pending" || this.#reported.has(call.toolCallId)) return;
    const { kind, subjects } = deedOf(this.#job, call);
    // An edit is in progress before its agent has asked, and counts only once it is made.
    if (kind === "edited" && call.status !== "completed") return;
    this.#reported.add(call.toolCallId);
    for (const subject of subjects) this.#job.report(kind, subject);
  }

  /** An update or a request for permission has only what is new about a call. */
  whole(update: ToolCallUpdate): ToolCallUpdate {
    this.endMessage();
    const news = Object.fromEntries(Object.entries(update).filter(([, value]) => value !== null));
    const call = { ...this.#calls.get(update.toolCallId), ...news } as ToolCallUpdate;
    if (call.status === "completed" || call.status === "failed") this.#calls.delete(call.toolCallId);
    else this.#calls.set(call.toolCallId, call);
    return call;
  }

  decided(call: ToolCallUpdate, isAllowed: boolean): void {
    if (isAllowed) return void this.take({ ...call, sessionUpdate: "tool_call_update", status: "in_progress" });
    this.#reported.add(call.toolCallId);
    this.#job.report("denied", describeDeed(deedOf(this.#job, call)));
  }

  countTokens(reported: unknown): void {
    const { inputTokens, outputTokens } = isRecord(reported) ? reported : {};
    if (typeof inputTokens === "number" && typeof outputTokens === "number")
      this.tokens = addUsage(this.tokens, { inputTokens, outputTokens });
  }

  /** A message comes in pieces, and ends with the next tool call or with the turn. */
  endMessage(): void {
    const said = this.#said.trim();
    this.#said = "";
    if (!said) return;
    const [words, answer] = splitOffResult(said);
    this.answer = answer;
    this.#job.report("said", words.trim() || `${answer?.summary ?? ""}`);
  }
}

/** Models put words before their JSON, and a code fence around it. */
export function splitOffResult(text: string): [words: string, result?: Record<string, unknown>] {
  const end = text.lastIndexOf("}") + 1;
  for (const { index } of [...text.matchAll(/\{\s*"/g)].slice(0, MOST_OPENINGS)) {
    const found = parseJson<Record<string, unknown>>(text.slice(index, end));
    if (found) return [text.slice(0, index).replace(/(```|~~~)\w*\s*$/, ""), found];
  }
  return [text];
}
