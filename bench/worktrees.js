// What a user waits for: a worktree with its dependencies, and a whole run.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { gate, project, review, work } from "../test/support/sandbox.js";
import { owner } from "./fixtures.js";
import { cloneOf, KINDS } from "./projects.js";
import { atMost, faster, ms } from "./rows.js";
import { medians, program, ROUNDS, timed } from "./timing.js";

const shell = (folder, line) => program(folder, "sh", ["-c", line]);
/** Each of these takes seconds. */
const SLOW_ROUNDS = Math.min(ROUNDS, 3);

/** A new worktree by plain git, followed by a command in it. */
function plainWorktree(repo, name, command) {
  const prepare = () => {
    if (repo.has(`../${name}`)) repo.sh(`rm -rf ../${name} && git worktree prune`);
    return shell(repo, `git worktree add -q --detach ../${name} && cd ../${name} && ${command}`);
  };
  return { prepare };
}

/** The attempt before it has ended, so the pool is warm. */
async function claims(repo, rivals, rounds) {
  const run = ["--run", repo.start([work("a"), gate("ship", ["a"])])];
  const prepare = () => {
    repo.team("release", "TASK-a", ...run);
    repo.team("clean");
    return program(repo, "team", ["claim", "TASK-a", ...run]);
  };
  const time = await medians(repo, { claim: { prepare }, ...rivals }, rounds);
  repo.team("cancel", ...run);
  repo.team("clean");
  return time;
}

/** A design, two builders, a review that sends one of them back once, and the landing. */
async function wholeRun(repo, check) {
  const write = (name) => `mkdir -p ${name} && echo "$TEAM_RUN $TEAM_ATTEMPT" > ${name}/notes.txt`;
  const builder = (name) => work(name, { needs: ["TASK-design"], checks: [check], run: write(name) });
  const verdict = (text) => `echo '{"summary":"Read",${text}}' > "$TEAM_RESULT"`;
  const rework = '"verdict":"rework","issues":[{"task":"TASK-one","message":"Once more"}]';
  const plan = repo.plan([
    work("design", { run: `: > '${repo.path("../began")}'; ${write("design")}` }),
    builder("one"),
    builder("two"),
    review("review", ["one", "two"], {
      run: `if [ $TEAM_ATTEMPT = 1 ]; then ${verdict(rework)}; else ${verdict('"verdict":"pass"')}; fi`,
    }),
  ]);
  const [installs, began] = [repo.read("../installs"), Date.now()];
  const time = await timed(() => {
    program(repo, "team", ["run", plan, "--jobs", "2"])();
    program(repo, "team", ["land"])();
  });
  if (!repo.read("one/notes.txt").endsWith(" 2\n")) throw new Error("The reworked file did not land.");
  const firstAgent = statSync(repo.path("../began")).mtimeMs - began;
  return { time, firstAgent, hasInstalled: repo.read("../installs") !== installs };
}

/** Both builders' checks at once, then those on the finished files. Each is in a worktree that has run none. */
async function unavoidableChecks(repo, check, provide) {
  const names = ["first", "second", "third"];
  for (const name of names) plainWorktree(repo, name, provide).prepare()();
  const inside = (name) => `(cd ../${name} && ${check}) > /dev/null 2>&1`;
  const together = await timed(shell(repo, `${inside("first")} & ${inside("second")} && wait $!`));
  return together + (await timed(shell(repo, inside("third"))));
}

export async function* realProject(kind, source, { check = KINDS[kind].check, released }) {
  const repo = cloneOf(kind, source);
  const name = `${basename(resolve(source))} (${kind})`;
  const { folder } = KINDS[kind];
  const copy = `cp -a ../app/${folder} .`;
  // The first run in the project fills the pool. A landing runs the project's checks too, so they are the plan's.
  repo.configure({ checks: [check] });
  await wholeRun(repo, check);

  const rivals = { copy: plainWorktree(repo, "plain", copy) };
  const { claim, copy: copied } = await claims(repo, rivals, Math.min(ROUNDS, 5));
  const installed = await timed(plainWorktree(repo, "plain", repo.provide).prepare());
  yield [`${name}: \`claim\`, warm`, ms(claim), "", "", undefined];
  yield faster(`${name}: \`git worktree add\` and an install`, claim, installed, 20);
  yield faster(`${name}: \`git worktree add\` and \`cp -a\``, claim, copied, 1);

  const { time, firstAgent, hasInstalled } = await wholeRun(repo, check);
  const checks = await unavoidableChecks(repo, check, kind === "npm" ? copy : repo.provide);
  const allowed = 1.2 * checks + 2000;
  yield atMost(`${name}: time to the first agent`, firstAgent, firstAgent / 1000, "s", 1);
  yield [`${name}: whole run`, ms(time), `its checks take ${ms(checks)}`, `at most ${ms(allowed)}`, time <= allowed];
  yield [`${name}: installs in that run`, "", hasInstalled ? "some" : "none", "none", !hasInstalled];
  if (!released) return;
  const before = await wholeRun(cloneOf(kind, source, { released }), check);
  const [work, rival, measure, ...target] = faster(`${name}: whole run of the release`, time, before.time, 4);
  yield [work, rival, `${measure}; the checks alone allow ${(before.time / checks).toFixed(1)}`, ...target];
}

/** 2,000 packages of 20 files. */
export async function manyDependencies() {
  const install = `
    const { mkdirSync, writeFileSync } = require("node:fs");
    for (let index = 0; index < 40000; index++) {
      const folder = "node_modules/package-" + Math.floor(index / 20) + (index % 20 < 4 ? "" : "/lib");
      mkdirSync(folder, { recursive: true });
      writeFileSync(folder + "/file-" + index + ".js", ("exports.value = " + index + ";\\n").repeat(100));
    }`;
  const repo = project(owner, {
    files: { "install.cjs": install, ".gitignore": "node_modules\n" },
    config: { worktrees: { install: "node install.cjs" } },
  });
  repo.sh("node install.cjs");
  const time = await claims(repo, { copy: plainWorktree(repo, "plain", "cp -a ../app/node_modules .") }, SLOW_ROUNDS);
  const name = "40,000 files of dependencies";
  return [
    [`${name}: \`claim\`, warm`, ms(time.claim), "", "", undefined],
    faster(`${name}: \`git worktree add\` and \`cp -a\``, time.claim, time.copy, 4),
  ];
}
