import { join, relative } from "node:path";
import { PACKAGE, repository } from "./sandbox.js";
import { answerTo } from "./sheet-agent.js";

/** A project from a template, whose every role is played by the sheet agent with these departures. */
export function templated(t, template, script = {}) {
  const repo = repository(t);
  repo.team("init", "--template", template);
  repo.write({ "../script.json": JSON.stringify(script) });
  const command = `node '${join(PACKAGE, "test/support/sheet-agent.js")}' '${repo.path("../script.json")}'`;
  repo.configure({ host: "script", hosts: { script: { command } } });
  return repo;
}

/** Claims a task. `submit` writes the sheet's own documents and result, with these laid over them. */
export function attempt(repo, task) {
  const tree = repo.claim(task);
  const sheet = tree.read(relative(tree.root, tree.claim.sheet));
  const answer = answerTo(sheet);
  const submit = (result = {}, files = {}) =>
    tree.write({
      ...answer.files,
      ...files,
      [relative(tree.root, tree.claim.result)]: JSON.stringify({ ...answer.result, ...result }),
    });
  const refusal = (result, files) => submit(result, files).refused("HANDOFF_REFUSED", "finish").codes;
  return { ...answer, tree, sheet, submit, refusal };
}

/** A file of a run's folder, from its branch. */
export const runFile = (repo, run, path) => repo.git("show", `team/run/${run}:.team-orchestrator/runs/${run}/${path}`);
