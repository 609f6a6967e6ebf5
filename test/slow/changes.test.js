// What team diff, the reports and the review screen are given.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import {
  attemptDetail,
  changes,
  changesSinceLastAttempt,
  fileBytes,
  filePatches,
  gateSummary,
  openTeam,
} from "../../dist/library/index.js";
import { atGate, gate, review, started, work } from "../support/sandbox.js";

const numbered = (count, changed = {}) =>
  Array.from({ length: count }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join("");
const edits = (patch) => patch.match(/^(?!--- |\+\+\+ )[-+].*/gm) ?? [];
const open = (repo) => openTeam({ cwd: repo.root, env: repo.env });
const printed = (repo, ...args) => repo.sh(`team ${args.join(" ")} 2>&1`);

async function editsOf(team, { from, to, files }) {
  const paths = files.flatMap(({ path, oldPath = [] }) => [oldPath, path].flat());
  return (await filePatches(team, { from, to, paths })).flatMap(({ patch }) => edits(patch));
}

test("a change is listed source first, with renames, kinds and sizes, whatever the attributes say", async (t) => {
  const repo = started(t, [work("a"), work("b"), gate("ship", ["a", "b"])], {
    files: {
      "a/old name.js": numbered(120),
      "a/gone": "bye\n",
      ".gitattributes": "*.txt -diff\n*.gen linguist-generated\n",
    },
  });
  const image = Buffer.from([137, 80, 0, 1, 2]);
  repo.deliver("TASK-a", {
    "a/old name.js": null,
    "a/gone": null,
    "a/新.js": numbered(120, { 60: "edited" }),
    "a/hidden.txt": "one\n-- two\n",
    "a/logo.png": image,
    "a/Cargo.lock": "lock\n",
    "a/big.csv": "1,2,3\n".repeat(1_500_000),
    "a/api.gen": "made\n",
  });
  repo.deliver("TASK-b", { "b/x": "x\n" });
  assert.equal(
    repo.sh("team diff TASK-a --stat"),
    `a/gone                   deleted, −1
a/hidden.txt             new, +2
a/old name.js → a/新.js  renamed, +1 −1
a/api.gen                new, generated, +1
a/Cargo.lock             new, lock file, +1
a/big.csv                new, large, 8.6 MB
a/logo.png               new, binary, 5 B
Files changed: 7, +5 −2`,
  );
  const team = await open(repo);
  const { from, to, pins, writers } = await changes(team, { task: "TASK-ship" });
  assert.deepEqual([pins, writers["b/x"]], [repo.team("status").tasks[2].pins, ["TASK-b"]]);
  const paths = ["a/old name.js", "a/新.js", "a/hidden.txt", "a/big.csv"];
  assert.deepEqual(
    (await filePatches(team, { from, to, paths })).map(({ patch }) => edits(patch)),
    [["+one", "+-- two"], ["-line 60", "+edited"], []],
  );
  assert.deepEqual(await fileBytes(team, { tree: to, path: "a/logo.png" }), image);
  await assert.rejects(fileBytes(team, { tree: to, path: "a/big.csv" }), { code: "FILE_TOO_LARGE" });
  await assert.rejects(filePatches(team, { from: "--output=x", to, paths }), { code: "OBJECT_MISSING" });

  assert.match(
    repo.sh("team report --format markdown"),
    /\| a\/old name.js → a\/新.js \| TASK-a \| renamed, \+1 −1 \|/,
  );
  const html = readFileSync(repo.team("report").file, "utf8");
  assert.deepEqual([html.includes("+edited"), html.includes("line 1<"), html.length < 100_000], [true, false, true]);
  assert.match(html, /big\.csv.{0,200}Too much to show here/);
});

test("a gate leads with what changed since it was rejected or shown, and with the person's words", (t) => {
  const repo = started(t, [work("a"), gate("ship", ["a"], { reworkTo: "TASK-a" })], { files: { "a/x": numbered(30) } });
  const diff = (...flags) => repo.team("diff", "TASK-ship", ...flags);
  repo.deliver("TASK-a", { "a/x": numbered(30, { 1: "ours" }) });
  assert.equal(diff().earlier, undefined);
  assert.doesNotMatch(repo.sh("team graph --format mermaid"), /rework/);
  repo.commit({ "a/x": numbered(30, { 30: "theirs" }) });
  repo.team("sync");
  assert.deepEqual(edits(diff().since), ["-line 30", "+theirs"]);
  assert.match(printed(repo, "diff TASK-ship"), /Changed since it was shown before/);

  repo.team("reject", "TASK-ship", "--quote", "Name it better", "--ref", "test", "--pins", diff().pins);
  repo.deliver("TASK-a", { "a/x": numbered(30, { 1: "better", 30: "theirs" }) });
  const reworked = diff();
  assert.deepEqual(edits(reworked.since), ["-ours", "+better"]);
  assert.match(printed(repo, "diff TASK-ship"), /> Name it better\nChanged since it was rejected:.*\+better.*whole/s);
  assert.match(printed(repo, "diff TASK-ship --stat"), /rejected:\na\/x +\+1 −1\n/);

  repo.commit({ "a/x": numbered(30, { 15: "more", 30: "theirs" }) });
  repo.team("sync");
  assert.deepEqual(edits(diff().since), ["-ours", "+better", "-line 15", "+more"]);
  const seen = diff("--seen", reworked.pins.slice(0, 12));
  assert.deepEqual([edits(seen.since), seen.earlier.words], [["-line 15", "+more"], "Name it better"]);
  assert.deepEqual(edits(diff("--attempt", "1").patch), ["-line 1", "+ours"]);
  repo.paste(repo.refused("UNKNOWN_PINS", "diff", "TASK-ship", "--seen", "0123456789"));
});

test("each attempt shows its own feedback, its own lines, and who sent it back", async (t) => {
  const both = { write: ["x"] };
  const repo = started(
    t,
    [work("a", both), work("b", { ...both, needs: ["TASK-a"] }), review("check", ["a", "b"]), gate("ship", ["check"])],
    { files: { x: numbered(30) } },
  );
  const judge = (result) => {
    const attempt = repo.claim("TASK-check");
    attempt.write({ [relative(attempt.root, attempt.claim.result)]: JSON.stringify(result) }).team("finish");
  };
  const sendBack = (task, message) => judge({ summary: "Not yet", verdict: "rework", issues: [{ message, task }] });
  repo.deliver("TASK-a", { x: numbered(30, { 1: "a1" }) });
  repo.deliver("TASK-b", { x: numbered(30, { 1: "a1", 20: "b kept", 30: "b1" }) });
  sendBack("TASK-a", "First");
  repo.deliver("TASK-a", { x: numbered(30, { 1: "a2" }) });
  repo.deliver("TASK-b", { x: numbered(30, { 1: "a2", 20: "b kept", 30: "b2" }) });
  sendBack("TASK-b", "Second");
  repo.deliver("TASK-b", { x: numbered(30, { 1: "a2", 20: "b kept", 30: "b3" }) });
  judge({ summary: "Good", verdict: "pass", risks: ["Untested on Windows"] });

  const team = await open(repo);
  const id = (task, attempt) => ({ run: repo.id, task: `TASK-${task}`, attempt });
  const why = async (...names) =>
    (await attemptDetail(team, id(...names))).sentBack.map(({ task, attempt, issues }) => [
      task,
      attempt,
      issues[0].message,
    ]);
  assert.deepEqual(
    [await why("a", 1), await why("a", 2), await why("b", 2), await why("b", 3)],
    [[], [["TASK-check", 1, "First"]], [], [["TASK-check", 2, "Second"]]],
  );
  const since = async (...names) => editsOf(team, await changesSinceLastAttempt(team, id(...names)));
  assert.deepEqual(await since("a", 2), ["-a1", "+a2"]);
  assert.deepEqual(await since("b", 2), ["-b1", "+b2"]);
  assert.deepEqual(await since("b", 3), ["-b2", "+b3"]);
  assert.deepEqual(await since("check", 2), ["-a1", "+a2", "-b1", "+b2"]);

  const { reviews, risks, targets } = await gateSummary(team, { task: "TASK-ship" });
  assert.deepEqual(
    [reviews.map(({ summary }) => summary), risks, targets],
    [["Good"], [{ task: "TASK-check", text: "Untested on Windows" }], ["TASK-a", "TASK-b"]],
  );
});

test("an attempt that was blocked or stopped shows the work that it left", async (t) => {
  const repo = started(t, [work("a"), work("b"), gate("ship", ["a", "b"])]);
  repo.claim("TASK-b").write({ "b/half": "half\n" });
  repo.deliver("TASK-a", { "a/draft": "draft\n" }, "--verdict", "blocked", "--summary", "Which port?");
  assert.deepEqual(edits(repo.team("diff", "TASK-a").patch), ["+draft"]);
  repo.team("cancel");
  const team = await open(repo);
  const stopped = { run: repo.id, task: "TASK-b", attempt: 1 };
  const left = await changes(team, stopped);
  assert.deepEqual([left.isSaved, await editsOf(team, left)], [true, ["+half"]]);
  assert.match((await attemptDetail(team, stopped)).stoppedBy.event, /^(pause|cancel)$/);
});

test("without the run's events, the whole change is still right and an attempt's is refused", async (t) => {
  const repo = atGate(t);
  repo.approve("TASK-ship");
  repo.commit({ "theirs.txt": "theirs\n" });
  repo.team("land", "--squash");
  repo.git("clone", "-q", "--single-branch", "--no-local", ".", "../other");
  const other = repo.at("../other");
  assert.deepEqual(other.team("diff", "--run", repo.id).files, ["api/a.js"]);
  for (const task of ["TASK-api", "TASK-ship"])
    other.paste(other.refused("HISTORY_MISSING", "diff", task, "--run", repo.id));
  const detail = await attemptDetail(await open(other), { run: repo.id, task: "TASK-api", attempt: 1 });
  assert.equal(detail.isHistoryMissing, true);
});
