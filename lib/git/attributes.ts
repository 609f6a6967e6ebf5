import { isTooComplex, matches } from "../protocol/globs.ts";
import type { ObjectReader } from "./objects.ts";
import { textAt } from "./trees.ts";

const BUILT_IN_DRIVERS = ["text", "binary", "union"];

/** Whether a tree's attributes give a path to a driver that each machine must configure. Git 2.39 cannot be asked about a tree. */
export async function hasMergeDriver(objects: ObjectReader, tree: string, path: string): Promise<boolean> {
  const names = path.split("/");
  let driver: string | undefined;
  for (let depth = 0; depth < names.length; depth++) {
    const text = await textAt(objects, tree, [...names.slice(0, depth), ".gitattributes"].join("/"));
    for (const line of text?.split("\n") ?? []) {
      const [pattern = "", ...attributes] = line.trim().split(/\s+/);
      const setting = attributes.findLast((each) => /^([-!]?merge|merge=.*|binary)$/.test(each));
      if (!setting || pattern.startsWith("#") || isTooComplex(pattern)) continue;
      const subject = names.slice(pattern.includes("/") ? depth : -1).join("/");
      if (matches(pattern.replace(/^\//, ""), subject)) driver = setting.split("=")[1];
    }
  }
  return driver !== undefined && !BUILT_IN_DRIVERS.includes(driver);
}
