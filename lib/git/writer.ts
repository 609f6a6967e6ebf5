import { existsSync } from "node:fs";
import { replaceFile } from "../system/files.ts";
import type { GitObjects } from "./objects.ts";
import { git } from "./process.ts";
import type { Repository } from "./repository.ts";
import { type Identities, readIdentities, readSettings, signatureLine } from "./settings.ts";
import { type Entry, FILE_MODE } from "./trees.ts";

type ObjectType = "blob" | "tree" | "commit";

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** Overrides `commit.gpgSign`: a format to sign in, or false for a scratch commit. */
  sign?: "ssh" | false;
}

export function objectId(type: ObjectType, content: Buffer | string, algorithm: string): string {
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash(algorithm)
    .update(`${type} ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest("hex");
}

/** Writes objects as the user's git would, with its identity and settings as they are now. */
export class ObjectWriter {
  readonly objects: GitObjects;
  readonly #repo: Repository;
  readonly #settings: Map<string, string[]>;
  readonly #identities: Identities;

  private constructor(repo: Repository, settings: Map<string, string[]>, identities: Identities) {
    this.objects = repo.objects;
    this.#repo = repo;
    this.#settings = settings;
    this.#identities = identities;
  }

  static async open(repo: Repository): Promise<ObjectWriter> {
    const settings = await readSettings(repo);
    return new ObjectWriter(repo, settings, await readIdentities(repo, settings));
  }

  /** A git setting, by its name in lower case. */
  setting(name: string): string | undefined {
    return this.settings(name).at(-1);
  }

  /** Every value of a setting, the one in force last. */
  settings(name: string): string[] {
    return this.#settings.get(name) ?? [];
  }

  isOn(name: string): boolean {
    return /^(true|yes|on|-?[1-9]\d*)$/i.test(this.setting(name) ?? "");
  }

  /** The names of all settings. */
  get names(): string[] {
    return [...this.#settings.keys()];
  }

  /** "Name <email>" */
  get author(): string {
    return this.#identities.author.person;
  }

  async write(type: ObjectType, content: Buffer): Promise<string> {
    // Git alone knows the permissions and flushing that these ask for.
    if (
      ["core.sharedrepository", "core.fsync", "core.fsyncobjectfiles", "extensions.compatobjectformat"].some((name) =>
        this.setting(name),
      )
    ) {
      return git(this.#repo, ["hash-object", "-w", "-t", type, "--stdin"], { input: content });
    }
    const oid = objectId(type, content, this.setting("extensions.objectformat") ?? "sha1");
    const path = this.objects.loosePath(oid);
    if (!existsSync(path)) {
      const stored = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
      replaceFile(path, process.getBuiltinModule("node:zlib").deflateSync(stored, { level: 1 }), 0o444);
    }
    return oid;
  }

  /** Keeps a blob readable without a git process, though housekeeping has packed it. */
  async unpack(oid: string): Promise<void> {
    if (!existsSync(this.objects.loosePath(oid))) await this.write("blob", await this.objects.read(oid));
  }

  async file(content: string | Buffer, mode = FILE_MODE): Promise<Entry> {
    return { mode, oid: await this.write("blob", Buffer.from(content)) };
  }

  commit({ tree, parents, message, sign }: NewCommit): Promise<string> {
    if (sign ?? this.isOn("commit.gpgsign")) {
      const format = sign ? ["-c", `gpg.format=${sign}`] : [];
      const args = [
        ...format,
        "-c",
        "i18n.commitEncoding=UTF-8",
        "commit-tree",
        "-S",
        tree,
        ...parents.flatMap((parent) => ["-p", parent]),
      ];
      return git(this.#repo, args, { input: message, interactive: true });
    }
    const headers = [
      `tree ${tree}`,
      ...parents.map((parent) => `parent ${parent}`),
      `author ${signatureLine(this.#identities.author)}`,
      `committer ${signatureLine(this.#identities.committer)}`,
    ];
    return this.write("commit", Buffer.from(`${headers.join("\n")}\n\n${message}`));
  }
}
