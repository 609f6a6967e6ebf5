import { outsideScope } from "../../commands/decide/scope-requests.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { isRecord } from "../../project/validation.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Person } from "./tool.ts";

/** The command with which a person gives a task more paths. */
export function allowCommand(run: string, task: string, paths: readonly string[]): string {
  // A name that starts with a dash would be taken for an option.
  const words = [task, ...paths.map((path) => path.replace(/^-/, "./-"))];
  return `team allow ${words.map(shellWord).join(" ")} --run ${run}`;
}

/** What one attempt's agent has asked of the person and had no answer to. They are asked again if the task stops for it. */
export class Requests {
  readonly #run: string;
  readonly #task: string;
  readonly #tell: (text: string) => void;
  readonly #person: Person;
  readonly #questions = new Set<string>();
  readonly #wanted: { paths: string[]; reason: string }[] = [];

  constructor({ run, task }: { run: string; task: string }, person: Person, tell: (text: string) => void) {
    this.#person = person;
    this.#run = run;
    this.#task = task;
    this.#tell = tell;
  }

  ask(question: string): void {
    this.#questions.add(question);
    this.#tell(say("request.question", { question: oneLine(question, 400) }));
  }

  wantPaths(paths: string[], reason: string): void {
    const fresh = paths.filter((path) => !this.isWanted(path));
    if (fresh.length === 0) return;
    this.#wanted.push({ paths: fresh, reason });
    this.#tell(this.#describe(fresh, reason));
  }

  isWanted(path: string): boolean {
    return this.#wanted.some(({ paths }) => paths.includes(path));
  }

  /** Puts the questions of an agent that has ended as blocked to the person. Returns what it is told, if they answer. */
  async answerToBlocked(answer: unknown, signal: AbortSignal): Promise<string | undefined> {
    // Whoever has let a question of this agent go unanswered is not there.
    if (this.#questions.size > 0 || this.#wanted.length > 0) return undefined;
    if (!isRecord(answer) || answer.verdict !== "blocked" || answer.checksFail) return undefined;
    const text = [answer.questions ?? []].flat().join("\n").trim();
    const reply = text ? await this.#person.ask({ kind: "fact", text }, signal) : undefined;
    return reply?.words && say("agent.goOn", { words: reply.words });
  }

  /** An agent's answer with the open requests in it. Work that rests on an unanswered question is not handed off. */
  addTo(answer: unknown, now: Snapshot): unknown {
    const open = [...this.#questions].filter((question) => !this.#person.hasAnswered(question));
    if (!isRecord(answer) || (open.length === 0 && answer.verdict !== "blocked")) return answer;
    const forPaths = this.#wanted.flatMap(({ paths, reason }) => {
      const missing = outsideScope(now, this.#task, paths);
      return missing.length > 0 ? this.#describe(missing, reason) : [];
    });
    const questions = [...new Set([...open, ...[answer.questions ?? []].flat(), ...forPaths])];
    return questions.length > 0 ? { ...answer, verdict: "blocked", questions } : answer;
  }

  #describe(paths: string[], reason: string): string {
    const command = allowCommand(this.#run, this.#task, paths);
    return say("request.paths", { paths, reason: oneLine(reason, 400), command });
  }
}
