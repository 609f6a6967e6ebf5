import assert from "node:assert/strict";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  answer,
  button,
  comment,
  deliverResult,
  deliverReviewed,
  inChromium,
  largeGate,
  line,
  link,
  node,
  reviewedAtGate,
  shows,
} from "../support/dashboard.js";
import { gate, review, started, until, work } from "../support/sandbox.js";

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, index) => `${changes[index + 1] ?? `const n${index + 1} = ${index + 1};`}\n`).join(
    "",
  );
const headers = (page) => page.locator(".file .fold").allTextContents();
const changedLines = (page) => page.locator(".line:is(.added, .removed) code").allTextContents();
const isInView = (target) =>
  target.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

test("reviewing in Chromium", async (suite) => {
  const { open, openGate } = await inChromium(suite);

  await suite.test("a gate whose approval lapsed shows first what changed since", async (t) => {
    const text = (first, last) => `${first}\n${"same\n".repeat(12)}${last}\n`;
    const tasks = [work("a"), gate("go", ["a"]), work("b", { needs: ["TASK-go"] })];
    const repo = started(t, tasks, { files: { "a/x": text("old", "old") } });
    repo.deliver("TASK-a", { "a/x": text("ours", "old") });
    repo.approve("TASK-go");
    repo.commit({ "a/x": text("old", "theirs") });
    repo.team("sync");
    const page = await openGate(t, repo, "go");
    for (const words of ["Changed since it was approved", "Ship it"]) await shows(page.locator(".since"), words);
    await line(page, "+theirs").waitFor();
    assert.deepEqual(await changedLines(page), ["-old", "+theirs"]);
    await button(page, "Whole change (1)").click();
    await line(page, "+ours").waitFor();
  });

  await suite.test(
    "after each sync under a waiting gate, the new diff is what changed since it was shown",
    async (t) => {
      const repo = started(t, [work("api"), gate("ship", ["api"])], { files: { "api/a.js": numbered(40) } });
      repo.deliver("TASK-api", { "api/a.js": numbered(40, { 1: "ours" }) });
      const page = await openGate(t, repo);
      await line(page, "+ours").waitFor();
      const base = {};
      for (const at of [20, 40]) {
        base[at] = `theirs at ${at}`;
        repo.commit({ "api/a.js": numbered(40, base) });
        repo.team("sync");
        await button(page, "Show the new diff").click();
        await line(page, `+theirs at ${at}`).waitFor();
        assert.deepEqual(await changedLines(page), [`-const n${at} = ${at};`, `+theirs at ${at}`]);
      }
    },
  );

  await suite.test(
    "after a rework, the earlier comment stands over what changed, and a viewed mark lapses",
    async (t) => {
      const repo = reviewedAtGate(t);
      const page = await openGate(t, repo);
      await page.getByLabel("Viewed", { exact: true }).check();
      await page.getByLabel("Comment", { exact: true }).fill("Count per user");
      await answer(page, "Reject");
      await node(page, "api", "ready").waitFor();
      deliverReviewed(repo, "second version");
      await link(page, "Review and answer").click();
      for (const text of [
        "Changed since it was rejected",
        "Count per user",
        "changed since you viewed it",
        "0 of 1 viewed",
      ])
        await shows(page, text);
      await line(page, "+second version").waitFor();
      assert.deepEqual(await changedLines(page), ["-first version", "+second version"]);
    },
  );

  await suite.test("a moved file is one edited line, with its words marked and more context on demand", async (t) => {
    const repo = started(t, [work("api"), gate("ship", ["api"])], { files: { "api/old.js": numbered(120) } });
    repo.deliver("TASK-api", { "api/old.js": null, "api/new.js": numbered(120, { 60: "const n60 = 61;" }) });
    const page = await openGate(t, repo);
    await line(page, "+const n60").waitFor();
    assert.deepEqual(await headers(page), ["api/old.js → api/new.jsrenamed+1−1"]);
    assert.deepEqual(await page.locator(".line mark").allTextContents(), ["60", "61"]);
    assert.equal(await line(page, "+const n60").locator(".hljs-keyword").innerText(), "const");

    await button(page, "↑ 20 more").click();
    await line(page, "const n37 ").waitFor();
    assert.equal(await page.getByText("const n36 ").count(), 0);
    await button(page, "Show all 57").click();
    await page.locator(".chunk").last().scrollIntoViewIfNeeded();
    await line(page, "const n120 ").waitFor();
    await page.locator(".chunk").first().scrollIntoViewIfNeeded();
    await button(page, "Split").click();
    const pair = page.locator(".pair", { hasText: "n60" }).locator("code");
    await pair.first().waitFor();
    assert.deepEqual(await pair.allTextContents(), ["-const n60 = 60;", "+const n60 = 61;"]);

    await page.goto(pathToFileURL(repo.team("report").file).href);
    await shows(page.locator(".file"), "renamed, +1 −1");
  });

  await suite.test("a large gate opens on source, with the one issue, the risks and the grants in view", async (t) => {
    const reviews = ["r1", "r2", "r3", "r4", "r5"];
    const tasks = [
      work("api", { checks: ["true"] }),
      ...reviews.map((name) => review(name, ["api"])),
      gate("ship", reviews),
    ];
    const repo = started(t, tasks, { files: { "api/zz.js": numbered(90) } });
    repo.team("allow", "TASK-api", "extra.md");
    const files = Object.fromEntries(
      Array.from({ length: 58 }, (_, index) => [`api/src/f${index}.js`, `f(${index});\n`]),
    );
    const delivered = { ...files, "api/a/Cargo.lock": numbered(2000), "api/zz.js": numbered(90, { 2: "two" }) };
    const doubts = { risks: ["Counts reset on restart"], questions: ["Is five enough?"] };
    deliverResult(repo, "TASK-api", { summary: "Built", ...doubts }, delivered);
    for (const name of reviews) {
      const issues = name === "r5" ? [{ message: "This name misleads", path: "api/zz.js", line: 70 }] : [];
      deliverResult(repo, `TASK-${name}`, { verdict: "pass", summary: "Sound. ".repeat(40), issues });
    }
    const page = await openGate(t, repo);
    await line(page, "+f(0);").waitFor();
    const tally = ["Issues: 1", "Risks: 1", "Questions: 1", "Paths granted: 1", "Reviews passed: 5"];
    for (const text of [
      "+f(0);",
      "This name misleads",
      "Counts reset on restart",
      "Is five enough?",
      "extra.md",
      ...tally,
    ])
      assert.ok(await isInView(page.getByText(text).locator("visible=true").last()), text);
    assert.equal((await headers(page)).at(-1), "api/a/Cargo.locknewlock file+2000");
    const lock = page.locator('[data-path="api/a/Cargo.lock"]');
    assert.equal(await lock.locator(".chunk").count(), 0, "it is folded");

    // The issue's line is far from any change.
    await button(page, "api/zz.js:70").click();
    await until(() => isInView(page.locator(".remark")));
    assert.match(await page.locator(".remark").evaluate((note) => note.previousSibling.textContent), /const n70 /);

    await page.getByLabel("Filter files").fill("CARGO");
    await until(async () => (await headers(page)).length === 1);
    await page.keyboard.press("Enter");
    await line(lock, "+const n1 ").waitFor();
  });

  await suite.test("a diff hides nothing that is approved with it", async (t) => {
    const repo = started(t, [work("api"), gate("ship", ["api"], { inputs: ["terms.md"] })], {
      files: {
        "terms.md": "Terms\n",
        "api/run.sh": "true\n",
        "api/ends.txt": "line\n",
        "api/gone.txt": "",
        "api/link": "was a file\n",
      },
    });
    const attempt = repo.claim("TASK-api").write({
      "api/ends.txt": "line\r\n",
      "api/gone.txt": null,
      "api/link": null,
      "api/image.bin": "\0\u0001",
      "api/logo.png": PIXEL,
      "api/名 字.txt": "a\u202eb\n-- a/x\n++ b/x",
    });
    chmodSync(attempt.path("api/run.sh"), 0o755);
    symlinkSync("run.sh", attempt.path("api/link"));
    attempt.team("finish");
    const page = await openGate(t, repo);
    const texts = [
      "+line␍",
      "+a\ufffdb",
      "+++ b/x",
      "-was a file",
      "+run.sh",
      "No newline at end of file",
      "unchanged: terms.md",
    ];
    for (const text of [...texts, "After · 1 × 1 · 70 B"]) await shows(page, text);
    assert.deepEqual(await headers(page), [
      "api/ends.txt+1−1",
      "api/gone.txtdeleted",
      "api/image.binnewbinary2 B",
      "api/linklink+1−1",
      "api/logo.pngnewbinary70 B",
      "api/run.shexecutable",
      "api/名 字.txtnew+3",
    ]);
  });

  await suite.test("comments go as one rejection, each to the task that wrote its line", async (t) => {
    const shared = { write: ["app.js"] };
    const tasks = [work("api", shared), work("web", { ...shared, needs: ["TASK-api"] }), gate("ship", ["web"])];
    const repo = started(t, tasks, { files: { "app.js": numbered(9) } });
    repo.deliver("TASK-api", { "app.js": numbered(9, { 2: "api();" }) });
    repo.deliver("TASK-web", { "app.js": numbered(9, { 2: "api();", 8: "web();" }) });
    const page = await openGate(t, repo);
    await comment(page, "+api();", "Check the key");
    await comment(page, "+web();", "Escape the name");
    await comment(page, "-const n8", "Keep this");
    for (const task of ["api", "web"]) await shows(page, `Your comment for TASK-${task}`);
    await button(page, "Approve").click();
    await shows(page.getByRole("dialog"), "that an approval does not send: 3");
    await page.keyboard.press("Escape");
    await answer(page, "Reject");
    await node(page, "api", "ready").waitFor();
    const issuesOf = (attempt) => /## Issues[^#]*/.exec(readFileSync(attempt.claim.sheet, "utf8"))[0];
    const api = repo.claim("TASK-api");
    assert.match(issuesOf(api), /app\.js:2.*Check the key|Check the key.*app\.js:2/s);
    assert.doesNotMatch(issuesOf(api), /Escape the name/);
    api.write({ "app.js": numbered(9, { 2: "api(key);" }) }).team("finish");
    assert.match(issuesOf(repo.claim("TASK-web")), /Escape the name.*const n8 = 8;\s+Keep this/s);
    assert.equal(repo.events().filter((event) => event.startsWith("reject")).length, 1);
  });

  await suite.test("comments on a complete run become a follow-up", async (t) => {
    const repo = started(t, [work("api")]);
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    const page = await open(t, repo);
    await link(page, "Changes").click();
    await comment(page, "+one", "Spell it as a digit");
    await button(page, "Send as follow-up").click();
    await button(page, "Send").click();
    await node(page, "follow-up-1", "ready").click();
    await shows(page.getByRole("complementary"), "Spell it as a digit");
  });

  await suite.test(
    "of 50,000 lines only those near the view are drawn, and the browser's search finds any",
    async (t) => {
      const page = await openGate(t, largeGate(t));
      await line(page, "+").waitFor();
      await shows(page, "Files changed: 500");
      assert.ok((await page.locator(".line").count()) < 500);
      assert.ok(await page.evaluate(() => window.find("part499(49, 2)")));
      await page.locator(".tree button").last().click();
      await until(() => isInView(page.locator(".file").last().locator(".line").first()));
      assert.ok((await page.locator(".line").count()) < 500);
    },
  );
});
