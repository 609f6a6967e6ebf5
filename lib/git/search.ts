import { git, type Place } from "./process.ts";

export interface Match {
  path: string;
  text: string;
}

/** The user's settings for `git grep` would change what it prints and reads. */
const PLAIN_GREP = ["--no-color", "--no-line-number", "--no-column", "--no-textconv", "--no-recurse-submodules"];

/** Every place where the files of a tree hold one of these texts. They go by standard input, so `ps` shows none. */
export async function findInTree(
  place: Place,
  tree: string,
  texts: string[],
  { asWords = false } = {},
): Promise<Match[]> {
  if (texts.length === 0) return [];
  const options = ["-z", "--text", "--only-matching", "--fixed-strings", ...(asWords ? ["--word-regexp"] : [])];
  const found = await git(place, ["grep", ...PLAIN_GREP, ...options, "-f", "-", tree, "--"], {
    input: `${texts.join("\n")}\n`,
    accept: [1],
  });
  return Array.from(found.matchAll(/([^\0]*)\0([^\n]*)\n?/g), ([, name = "", text = ""]) => ({
    path: name.slice(`${tree}:`.length),
    text,
  }));
}
