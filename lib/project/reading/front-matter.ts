import matter from "gray-matter";
import { frontMatterBlock } from "./front-matter-block.ts";
import type { Source } from "./source.ts";
import { parseYaml } from "./yaml.ts";

export interface Markdown {
  /** Undefined for a file that has no front matter. */
  data: unknown;
  body: string;
}

/** A document whose front matter is strict YAML. */
export function readMarkdown(source: Source): Markdown {
  const { block, body } = frontMatterBlock(source);
  if (block === undefined) return { data: undefined, body };
  const yaml = (text: string): object => parseYaml({ file: source.file, text }) ?? {};
  // The opening line is written anew, since the library would evaluate `---js`.
  return { data: matter(`---${block}\n---`, { engines: { yaml } }).data, body };
}
