import type { Team } from "../../clone/team.ts";
import type { Plan } from "../../generated/types.ts";
import { runGit } from "../../git/process.ts";
import { placeAt } from "../../git/repository.ts";
import { entryAt } from "../../git/trees.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { isGlob, isWithin, leavesProject } from "../../protocol/globs.ts";

/** The rule that ignores each of these paths, as `file:line:pattern`. Paths that are not ignored are left out. */
export async function ignoringRules({ repo, checkout }: Team, paths: string[]): Promise<Map<string, string>> {
  const rules = new Map<string, string>();
  if (paths.length === 0) return rules;
  // It gives up at a path beyond a link, which the rules refuse in their own words.
  const { stdout } = await runGit(
    placeAt(repo, checkout),
    ["check-ignore", "--no-index", "--verbose", "-z", "--stdin"],
    {
      // Without the dot, a leading colon would be read as the start of a pathspec's options.
      input: paths.map((path) => `./${path}\0`).join(""),
      accept: [1, 128],
    },
  );
  const fields = stdout.toString().split("\0");
  for (let index = 0; index + 3 < fields.length; index += 4) {
    const [file, line, pattern = "", path = ""] = fields.slice(index, index + 4);
    if (!pattern.startsWith("!")) rules.set(path.slice("./".length), `${file}:${line}:${pattern}`);
  }
  return rules;
}

/**
 * Finds the outputs, and the scopes under docs/, that git ignores, before an agent is paid to write there.
 * Other scopes may be ignored on purpose, to let a task build.
 */
export async function ignoredPathProblems(team: Team, plan: Plan, tree: string): Promise<Problem[]> {
  const named = plan.tasks.flatMap(({ outputs = [], write = [] }, task) => [
    ...outputs.map((path, item) => ({ path, at: ["tasks", task, "outputs", item] })),
    ...write
      .map((pattern, item) => ({ path: pattern.replace(/\/\*\*$/, ""), at: ["tasks", task, "write", item] }))
      .filter(({ path }) => isWithin(path, "docs"))
      // A rule that ends in a slash matches a folder that does not exist yet only if its name has one too.
      .map(({ path, at }) => ({ path: /\.\w+$/.test(path) ? path : `${path}/`, at })),
  ]);
  const plain = named.filter(({ path }) => !isGlob(path) && !leavesProject(path));
  const rules = await ignoringRules(team, [...new Set(plain.map(({ path }) => path))]);
  const problems: Problem[] = [];
  for (const { path, at } of plain) {
    const rule = rules.get(path);
    // What is tracked already can be changed, whatever the rules say.
    if (rule && !(await entryAt(team.repo.objects, tree, path.replace(/\/$/, ""))))
      problems.push({ ...problem("OUTPUT_IGNORED", { path, rule }), at });
  }
  return problems;
}
