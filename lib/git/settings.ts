// Git's configuration, and who git takes the user to be.
import { TeamError } from "../messages/errors.ts";
import { gitFields, type Place, runGit } from "./process.ts";

/** Git would write this as it is. From other names and addresses it strips characters, by rules that vary. */
const PLAIN = /^[a-z\d\xc0-\ufffc](?:[^<>\n]*[a-z\d\xc0-\ufffc])?$/i;

interface Identity {
  /** "Name <email>" */
  person: string;
  /** Only where the environment fixes it. */
  date?: string;
}

export type Identities = Record<"author" | "committer", Identity>;

/** Every value of every setting, by its name as git lists it. */
export async function readSettings(place: Place): Promise<Map<string, string[]>> {
  const settings = new Map<string, string[]>();
  // A value may have several lines. GIT_CONFIG would make this command alone read another file.
  for (const field of await gitFields(place, ["config", "-z", "--list"], { env: { GIT_CONFIG: undefined } })) {
    const [name = "", ...lines] = field.split("\n");
    settings.set(name, [...(settings.get(name) ?? []), lines.length > 0 ? lines.join("\n") : "true"]);
  }
  return settings;
}

export async function readIdentities(place: Place, settings: Map<string, string[]>): Promise<Identities> {
  const read = async (role: keyof Identities): Promise<Identity> => {
    const variable = (part: string): string => `GIT_${role}_${part}`.toUpperCase();
    const [name = "", email = ""] = ["name", "email"].map(
      (part) =>
        place.env[variable(part)] ?? (settings.get(`${role}.${part}`)?.at(-1) || settings.get(`user.${part}`)?.at(-1)),
    );
    const isDated = Boolean(place.env[variable("date")]);
    if (PLAIN.test(name) && PLAIN.test(email) && !isDated) return { person: `${name} <${email}>` };
    const { code, stdout, stderr } = await runGit(place, ["var", variable("ident")], { accept: [128] });
    if (code !== 0) throw new TeamError("NO_IDENTITY", {}, { detail: stderr.split("\n").at(-1) });
    const [, person = "", date] = /^(.*>) (.*)/.exec(stdout.toString()) ?? [];
    return { person, date: isDated ? date : undefined };
  };
  const [author, committer] = await Promise.all([read("author"), read("committer")]);
  return { author, committer };
}

/** For a commit that is made at this moment, which can be long after its writer was opened. */
export function signatureLine({ person, date }: Identity): string {
  const now = new Date();
  const minutes = Math.abs(now.getTimezoneOffset());
  const zone = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  return `${person} ${date ?? `${Math.floor(now.getTime() / 1000)} ${now.getTimezoneOffset() > 0 ? "-" : "+"}${zone}`}`;
}
