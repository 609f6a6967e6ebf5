import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import type { Socket } from "node:net";
import { TeamError } from "../messages/errors.ts";
import { sha256 } from "../protocol/pins.ts";
import { gitFailure, needsSignIn, type Place, runGit, spawnFailure, spawnGit } from "./process.ts";

/** Larger objects are left to git, which streams them. */
const LOOSE_LIMIT = 32 * 1024 * 1024;
const IDLE_MS = 2000;

/** All that the rules need of an object database. */
export interface ObjectReader {
  /** An object's content. Rejects with OBJECT_MISSING if there is none. */
  read(oid: string): Promise<Buffer>;
  sha256(oid: string): Promise<string>;
}

interface Request {
  oid: string;
  sink: (chunk: Buffer) => void;
  resolve: () => void;
  reject: (error: Error) => void;
}

/** Reads loose objects in place, which a run's latest events are, and the rest through one `git cat-file`. */
export class GitObjects implements ObjectReader {
  readonly #place: Place;
  readonly #folder: string;
  #batch?: Batch;

  constructor(place: Place, folder: string) {
    this.#place = place;
    this.#folder = folder;
  }

  loosePath(oid: string): string {
    return `${this.#folder}/${oid.slice(0, 2)}/${oid.slice(2)}`;
  }

  async read(oid: string): Promise<Buffer> {
    const loose = this.#readLoose(oid);
    if (loose) return loose;
    const chunks: Buffer[] = [];
    await this.#stream(oid, (chunk) => chunks.push(chunk));
    return Buffer.concat(chunks);
  }

  async sha256(oid: string): Promise<string> {
    const loose = this.#readLoose(oid);
    if (loose) return sha256(loose);
    const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
    await this.#stream(oid, (chunk) => hash.update(chunk));
    return hash.digest("hex");
  }

  #readLoose(oid: string): Buffer | undefined {
    // While git is being asked anyway, the objects are likely packed, and it finds loose ones too.
    if (this.#batch?.isBusy) return undefined;
    const path = this.loosePath(oid);
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? LOOSE_LIMIT;
    if (size >= LOOSE_LIMIT) return undefined;
    // Room for the usual ratio, so that the output needs no joining.
    const options = { chunkSize: Math.min(Math.max(size * 8, 1024), LOOSE_LIMIT), maxOutputLength: LOOSE_LIMIT };
    try {
      const stored = process.getBuiltinModule("node:zlib").inflateSync(readFileSync(path), options);
      return stored.subarray(stored.indexOf(0) + 1);
    } catch {
      // Packed this instant, too large or damaged: git knows which.
      return undefined;
    }
  }

  async #stream(oid: string, sink: Request["sink"]): Promise<void> {
    try {
      await this.#ask(oid, sink);
    } catch (error) {
      if (!(error instanceof TeamError && needsSignIn(error.detail))) throw error;
      // This fetches the object, with a prompt that the long-lived reader cannot show.
      await runGit(this.#place, ["cat-file", "-e", oid], { interactive: true });
      await this.#ask(oid, sink);
    }
  }

  #ask(oid: string, sink: Request["sink"]): Promise<void> {
    if (!this.#batch?.isOpen) this.#batch = new Batch(this.#place);
    const batch = this.#batch;
    return new Promise((resolve, reject) => batch.ask({ oid, sink, resolve, reject }));
  }
}

/** A `git cat-file --batch` that never keeps its process alive, and ends when it has been idle. */
class Batch {
  isOpen = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #queue: Request[] = [];
  #unsent = "";
  #header = "";
  /** Bytes left of the current answer, with the line end after it. */
  #remaining = 0;
  #idle?: NodeJS.Timeout;

  constructor(place: Place) {
    const args = ["cat-file", "--batch"];
    let stderr = "";
    this.#child = spawnGit(place, args);
    this.#child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#child.stderr.on("data", (chunk: Buffer) => {
      stderr += chunk;
    });
    this.#child.stdin.on("error", () => {});
    this.#child.on("error", (cause) => this.#fail(spawnFailure(cause)));
    this.#child.on("close", () => this.#fail(gitFailure(args, stderr)));
  }

  get isBusy(): boolean {
    return this.#queue.length > 0;
  }

  ask(request: Request): void {
    if (this.#queue.push(request) === 1) this.#setBusy(true);
    // Requests that are made together cost one system call, and wake git once.
    if (!this.#unsent) process.nextTick(() => this.#send());
    this.#unsent += `${request.oid}\n`;
  }

  #send(): void {
    this.#child.stdin.write(this.#unsent);
    this.#unsent = "";
  }

  #setBusy(isBusy: boolean): void {
    const { stdin, stdout, stderr } = this.#child;
    for (const handle of [this.#child, stdin as Socket, stdout as Socket, stderr as Socket])
      handle[isBusy ? "ref" : "unref"]();
    clearTimeout(this.#idle);
    if (isBusy) return;
    this.#idle = setTimeout(() => {
      this.isOpen = false;
      stdin.end();
    }, IDLE_MS).unref();
  }

  #receive(chunk: Buffer): void {
    for (let offset = 0; offset < chunk.length; ) {
      const request = this.#queue[0] as Request;
      if (this.#remaining > 0) {
        const taken = Math.min(this.#remaining, chunk.length - offset);
        this.#remaining -= taken;
        request.sink(chunk.subarray(offset, offset + taken - (this.#remaining === 0 ? 1 : 0)));
        offset += taken;
        if (this.#remaining === 0) this.#queue.shift()?.resolve();
        continue;
      }
      const end = chunk.indexOf("\n", offset);
      this.#header += chunk.toString("latin1", offset, end < 0 ? undefined : end);
      if (end < 0) break;
      offset = end + 1;
      const size = this.#header.split(" ")[2];
      this.#header = "";
      if (size === undefined) this.#queue.shift()?.reject(new TeamError("OBJECT_MISSING", { oid: request.oid }));
      else this.#remaining = Number(size) + 1;
    }
    if (this.#queue.length === 0) this.#setBusy(false);
  }

  #fail(error: Error): void {
    this.isOpen = false;
    for (const request of this.#queue.splice(0)) request.reject(error);
  }
}
