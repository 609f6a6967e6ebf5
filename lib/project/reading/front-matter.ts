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
  return { data: block === undefined ? undefined : (parseYaml({ file: source.file, text: block }) ?? {}), body };
}
