import assert from "node:assert/strict";
import { test } from "node:test";
import { project, work } from "../support/sandbox.js";

const INDEX = "docs/artifacts/INDEX.md";
const NOTE = {
  id: "TASK-note",
  role: "planner",
  goal: "Write a note",
  outputs: ["$TEAM_ARTIFACTS/note.md"],
  run: 'mkdir -p "$TEAM_ARTIFACTS" && echo note > "$TEAM_ARTIFACTS/note.md"',
};
const rowsOf = (repo) =>
  repo
    .read(INDEX)
    .match(/RUN-[0-9a-f]{12}/g)
    .sort();
const complete = (repo, goal) => repo.team("run", repo.plan([NOTE], { goal })).run;

function landed(repo, goal) {
  const run = complete(repo, goal);
  repo.team("land", "--run", run);
  return run;
}

test("twenty runs at once leave twenty index rows and twenty distinct handoffs", async (t) => {
  const repo = project(t);
  const atOnce = async (commands) => {
    const ends = await Promise.all(commands.map((args) => repo.spawn(...args, "--json").ended));
    for (const { status, stdout, stderr } of ends) assert.equal(status, 0, stdout + stderr);
    return ends.map(({ stdout }) => JSON.parse(stdout).run);
  };
  const plans = Array.from({ length: 20 }, (_, index) => {
    repo.write({
      [`../plan-${index}.json`]: JSON.stringify({ goal: "Same goal", instruction: `${index}`, tasks: [NOTE] }),
    });
    return ["run", `../plan-${index}.json`];
  });
  const runs = await atOnce(plans);
  await atOnce(runs.map((run) => ["land", "--run", run]));
  assert.deepEqual(rowsOf(repo), runs.toSorted());
  const handoffs = runs.map(
    (run) => JSON.parse(repo.read(`.team-orchestrator/landed/${run}.json`)).handoffs[0].handoff,
  );
  assert.equal(new Set(handoffs).size, 20);
  assert.equal(repo.git("status", "--porcelain"), "");
});

test("two offline clones each land a run, and merge without a clash, the index included", (t) => {
  const repo = project(t);
  repo.git("clone", "-q", ".", "../other");
  const other = repo.at("../other");
  const runs = [];
  // The first time both create the index; the second time both add to it.
  for (const round of ["first", "second"]) {
    runs.push(landed(repo, round), landed(other, round));
    repo.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "main");
    other.git("pull", "-q", "--ff-only");
    assert.deepEqual(rowsOf(repo), runs.toSorted());
    assert.equal(repo.read(INDEX).match(/^(# Artifacts|\| Date .*|\|---.*)$/gm).length, 3);
  }
  for (const run of runs) repo.team("verify", "--run", run);
});

test("the index keeps what people wrote and rows whose runs are gone, and holds a goal as text", (t) => {
  const repo = project(t, { files: { [INDEX]: "# Ours\r\n\r\nSee the wiki.\r\n" } });
  const first = landed(repo, "a | b <img src=x> [c](d)");
  assert.match(repo.read(INDEX), /^# Ours\r\n\r\nSee the wiki.\r\n\r\n(<!-- .* -->\r\n){2}\| Date /);
  assert.ok(repo.read(INDEX).includes(String.raw`| a \| b \<img src=x\> \[c\](d) |`));
  repo.git("rm", "-q", `.team-orchestrator/landed/${first}.json`);
  repo.git("commit", "-q", "--no-verify", "-m", "drop an old run");

  const merged = complete(repo, "merged as a pull request");
  repo.git("merge", "-q", "--no-verify", "--no-ff", "--no-edit", `team/run/${merged}`);
  assert.deepEqual(repo.team("index").files, [INDEX]);
  assert.deepEqual(rowsOf(repo), [first, merged].sort());
  assert.deepEqual(repo.team("index").files, []);
});

test("a run without documents makes no index", (t) => {
  const repo = project(t);
  repo.team("run", repo.plan([work("api", { run: "mkdir api && echo x > api/x" })]));
  repo.team("land");
  assert.ok(!repo.has("docs"));
});
