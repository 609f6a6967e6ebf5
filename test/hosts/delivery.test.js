// The delivery team and the review skill on the real Claude Code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, repository } from "../support/sandbox.js";
import { answerTo } from "../support/sheet-agent.js";
import { runFile } from "../support/workflow.js";
import { exec, exits, withHosts } from "./support/hosts.js";
import { result, shell, write } from "./support/model.js";

const FILES = {
  "package.json": JSON.stringify({ name: "shop", type: "module", scripts: { test: "node --test" } }),
  "lib/rates.js": "export const VAT = 0.2;\n",
};
const TEST = `import assert from "node:assert";\nimport { gross } from "../lib/tax.js";\nassert.equal(gross(10), 12);\n`;
const taxFrom = (module) => `import { VAT } from "./${module}.js";\nexport const gross = (net) => net * (1 + VAT);\n`;

const SHEET_TITLE = /^# (TASK-\S+?)(?:-\d+)?, attempt (\d+)$/gm;

/** Plays every role from its sheet. `acts` has, by "TASK.attempt", what it does first and what it adds to its result. */
function player(acts) {
  const play = (request) => {
    // A task's next attempt goes on in the same session, so only the latest sheet counts.
    const { 0: title, 1: task, 2: attempt, index } = [...request.text.matchAll(SHEET_TITLE)].at(-1);
    const { files, result: answer } = answerTo(request.text.slice(index));
    const { steps = [], more } = acts[`${task}.${attempt}`] ?? {};
    const returnsDocuments = request.text.includes("in `documents`");
    const writes = returnsDocuments ? [] : Object.entries(files).map(([path, text]) => write(path, text));
    const documents = Object.entries(files).map(([path, content]) => ({ path, content }));
    const { messages } = request.body;
    const sinceSheet = messages.slice(messages.findLastIndex((message) => JSON.stringify(message).includes(title)));
    const turn = sinceSheet.filter(({ role }) => role === "assistant").length;
    return (
      [...steps, ...writes][turn] ?? result({ ...answer, ...(returnsDocuments && { documents }), ...more?.(request) })
    );
  };
  return Object.assign(play, { always: true });
}

test("a feature goes from intake to release, with a handoff at every transfer and one failing build", async (t) => {
  const repo = repository(t, FILES);
  repo.team("init", "--template", "delivery");
  const model = await withHosts(t, repo, ["claude"]);
  const cause = ({ toolOutput }) => /Cannot find module '.*\/(lib\/\S+)'/.exec(toolOutput)?.[1];
  model.on(
    "# TASK-",
    player({
      "TASK-backend-main.1": { steps: [write("lib/tax.js", taxFrom("rate")), write("test/tax.test.js", TEST)] },
      "TASK-diagnosis.1": {
        steps: [shell("npm test")],
        more: (request) => ({ findings: [`${cause(request)} does not exist. Import rates.js`] }),
      },
      "TASK-backend-main.2": { steps: [shell("sed -i s/rate.js/rates.js/ lib/tax.js")] },
    }),
  );

  const { run } = await exits(repo, 0, "do", "team-intake", "Add VAT to prices", "--trait", "architecture");
  let status;
  for (const step of ["team-plan", "team-execute", "team-review", "team-release"]) {
    await exits(repo, 0, "do", "handoff");
    status = await exits(repo, 0, "do", step);
  }
  const rolesOf = (prefix) => status.tasks.filter(({ id }) => id.startsWith(prefix)).map(({ role }) => role);
  assert.deepEqual(rolesOf("TASK-handoff"), ["tech-lead", "tech-lead", "tech-lead", "qa-engineer"]);
  assert.deepEqual(rolesOf("TASK-diagnosis"), ["build-error-resolver"]);
  assert.ok(!repo.events().some((event) => event.startsWith("pause")), "the person was never asked");
  assert.match(runFile(repo, run, "handoffs/TASK-backend-main.2.md"), /FINDING-\S+: lib\/rate\.js does not exist/);
  const { host, checks } = JSON.parse(runFile(repo, run, "results/TASK-backend-main.2.json"));
  assert.deepEqual([host, checks.map(({ command, exit }) => [command, exit])], ["claude", [["npm test", 0]]]);

  repo.team("land");
  assert.equal(repo.read("lib/tax.js"), taxFrom("rates"));
  assert.match(repo.read("docs/artifacts/INDEX.md"), /Add VAT to prices.*release-plan\.md/);
  repo.team("verify");
});

test("/review in Claude Code is the skill that team setup installs", async (t) => {
  const repo = project(t);
  repo.team("setup", "claude");
  const model = await withHosts(t, repo, ["claude"]);
  const { status, stderr } = await exec(repo, "claude", ["-p"], "/review mind the rounding");
  assert.equal(status, 0, stderr);
  assert.match(model.requests[0].text, /`team review` picks the reviewers.*mind the rounding/s);
});
