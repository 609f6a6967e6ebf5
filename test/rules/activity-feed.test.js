import assert from "node:assert/strict";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { activityFolder, activityWriter, readActivity } from "../../lib/clone/activity-feed.ts";
import { logPath } from "../../lib/clone/command-output.ts";
import { appendToLog } from "../../lib/system/log-file.ts";

const ID = { task: "TASK-a", attempt: 1 };

function feed(t) {
  const repo = { commonDir: mkdtempSync(join(tmpdir(), "team-feed-")) };
  t.after(() => rmSync(repo.commonDir, { recursive: true }));
  const log = logPath(repo, "RUN-1", ID);
  const read = (offset) => readActivity(repo, "RUN-1", ID, offset);
  const rest = (from) => {
    const page = read(from);
    const later = page.more ? rest(page.offset) : { texts: [], offset: page.offset };
    return { texts: [...page.entries.map(({ text }) => text), ...later.texts], offset: later.offset };
  };
  return { repo, log, read, rest, folder: activityFolder(repo, "RUN-1", ID) };
}

test("a reader that keeps up gets each entry once, and the feed stays within its size", (t) => {
  const { log, read, rest, folder } = feed(t);
  assert.deepEqual(read(), { entries: [], offset: 0, more: false, skipped: false });
  const add = activityWriter(log);
  const written = Array.from({ length: 700 }, (_, index) => `${index} ${"语".repeat(3000)}`);
  const seen = [];
  let page = { offset: 0 };
  for (const [index, text] of written.entries()) {
    add({ kind: "said", text });
    if (index % 37 !== 0) continue;
    page = rest(page.offset);
    seen.push(...page.texts);
  }
  assert.deepEqual([...seen, ...rest(page.offset).texts], written);
  assert.ok(readdirSync(folder).length <= 17);
  assert.equal(read().skipped, true);
  assert.equal(rest(0).texts.at(-1), written.at(-1));
});

test("half a line is never read, and does not spoil what a later writer adds", (t) => {
  const { log, rest, folder } = feed(t);
  activityWriter(log)({ kind: "ran", text: "x".repeat(9000) });
  appendFileSync(join(folder, "0.jsonl"), '{"at":1,"kind":"sa');
  const first = rest(0);
  assert.deepEqual(first.texts, [`${"x".repeat(3999)}…`]);
  activityWriter(log)({ kind: "said", text: "again" });
  assert.deepEqual(rest(first.offset).texts, ["again"]);
});

test("a long log keeps its start and its end", (t) => {
  const log = join(feed(t).repo.commonDir, "log");
  appendToLog(log, "first\n");
  for (let megabytes = 0; megabytes < 20; megabytes++) appendToLog(log, "x".repeat(1024 * 1024));
  appendToLog(log, "last\n");
  const kept = readFileSync(log, "utf8");
  assert.ok(kept.length <= 8 * 1024 * 1024);
  assert.deepEqual(kept.split(/x+/), ["first\n", "\n[... output left out ...]\n", "last\n"]);
});
