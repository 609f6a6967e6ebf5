import { existsSync } from "node:fs";
import { TeamError } from "../messages/errors.ts";
import { replaceFile } from "../system/files.ts";
import type { GitObjects } from "./objects.ts";
import { git, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";
import { type Entry, FILE_MODE } from "./trees.ts";

type ObjectType = "blob" | "tree" | "commit";

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** Overrides `commit.gpgSign`: a format to sign in, or false for a scratch commit. */
  sign?: "ssh" | false;
}

export function objectId(type: ObjectType, content: Buffer, algorithm: string): string {
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash(algorithm).update(`${type} ${content.length}\0`).update(content).digest("hex");
}

/** Writes objects as the user's git would, with its identity and settings as they are now. */
export class ObjectWriter {
  readonly objects: GitObjects;
  readonly #repo: Repository;
  readonly #settings: Map<string, string[]>;

  private constructor(repo: Repository, settings: Map<string, string[]>) {
    this.objects = repo.objects;
    this.#repo = repo;
    this.#settings = settings;
  }

  /** One process gives the configuration and both identities. */
  static async open(repo: Repository): Promise<ObjectWriter> {
    const lines = (await git(repo, ["var", "-l"])).split("\n");
    const settings = new Map<string, string[]>();
    for (const line of lines) {
      const name = line.split("=", 1)[0] as string;
      settings.set(name, [...(settings.get(name) ?? []), /=(.*)/.exec(line)?.[1] ?? "true"]);
    }
    const writer = new ObjectWriter(repo, settings);
    // The listing makes up an identity where a commit would fail, so git is asked again if none is set.
    if (!writer.setting("user.name") || !writer.setting("user.email")) await requireIdentity(repo);
    return writer;
  }

  /** A git setting, by its name in lower case. */
  setting(name: string): string | undefined {
    return this.settings(name).at(-1);
  }

  /** Every value of a setting, the one in force last. */
  settings(name: string): string[] {
    return this.#settings.get(name) ?? [];
  }

  /** "Name <email>" */
  get author(): string {
    return (this.setting("GIT_AUTHOR_IDENT") ?? "").replace(/ \S+ \S+$/, "");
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
    if (sign ?? /^(true|yes|on|1)$/i.test(this.setting("commit.gpgsign") ?? "")) {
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
      `author ${this.setting("GIT_AUTHOR_IDENT")}`,
      `committer ${this.setting("GIT_COMMITTER_IDENT")}`,
    ];
    return this.write("commit", Buffer.from(`${headers.join("\n")}\n\n${message}`));
  }
}

async function requireIdentity(repo: Repository): Promise<void> {
  const { GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_COMMITTER_NAME, GIT_COMMITTER_EMAIL } = repo.env;
  if (GIT_AUTHOR_NAME && GIT_AUTHOR_EMAIL && GIT_COMMITTER_NAME && GIT_COMMITTER_EMAIL) return;
  for (const name of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]) {
    const { code, stderr } = await runGit(repo, ["var", name], { accept: [128] });
    if (code !== 0) throw new TeamError("NO_IDENTITY", {}, { detail: stderr.split("\n").at(-1) });
  }
}
