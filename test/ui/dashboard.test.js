import assert from "node:assert/strict";
import { chmodSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { dashboard, keepRunning, largePlan, launchBrowser, openPage } from "../support/dashboard.js";
import { gate, project, review, started, until, work } from "../support/sandbox.js";

const node = (page, name, state) =>
  page.locator(`.graph [data-task="TASK-${name}"]${state ? `[data-state="${state}"]` : ""}`);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const shows = (scope, text) => scope.getByText(text).first().waitFor();
const lastEvent = (repo, type) =>
  JSON.parse(
    repo.git(
      "show",
      `${repo.team("log").events.findLast(({ event }) => event === type).commit}:.team-orchestrator/runs/${repo.id}/event.json`,
    ),
  );

function reviewedAtGate(t) {
  const repo = started(t, [work("api"), review("check", ["api"]), gate("ship", ["check"])]);
  deliver(repo, "first version");
  return repo;
}

function deliver(repo, line) {
  repo.deliver("TASK-api", { "api/a.js": `${line}\n` });
  repo.deliver("TASK-check", {}, "--verdict", "pass", "--summary", `Read the ${line}`);
}

test("in Chromium", async (suite) => {
  const browser = await launchBrowser(suite);
  const open = async (t, repo, options) => openPage(t, browser, (await dashboard(t, repo)).url, options);

  await suite.test("a gate whose approval lapsed shows first what changed since", async (t) => {
    const text = (first, last) => `${first}\n${"same\n".repeat(12)}${last}\n`;
    const tasks = [work("a"), gate("go", ["a"]), work("b", { needs: ["TASK-go"] })];
    const repo = started(t, tasks, { files: { "a/x": text("old", "old") } });
    repo.deliver("TASK-a", { "a/x": text("ours", "old") });
    repo.approve("TASK-go");
    repo.commit({ "a/x": text("old", "theirs") });
    repo.team("sync");
    const page = await open(t, repo);
    await shows(page, "Changed since it last passed");
    assert.deepEqual(await page.locator(".evidence .line.added code").allInnerTexts(), ["+theirs", "+ours"]);
  });

  await suite.test("the page follows a live run, with its log, from before its start to its landing", async (t) => {
    const repo = project(t);
    const page = await open(t, repo);
    await shows(page, "No runs yet");
    const waitFor = (file) => `until test -e "$HOME/${file}"; do sleep 0.05; done`;
    const run = `mkdir api; echo draft > api/a.js; echo reading; ${waitFor("one")}; echo writing; ${waitFor("two")}`;
    repo.start([work("api", { run }), work("web", { needs: ["TASK-api"], write: [], run: "true" })]);
    const dispatcher = keepRunning(t, repo, "run");
    await node(page, "api", "claimed").click();
    assert.match(await node(page, "web", "pending").innerText(), /needs api/);
    const panel = page.getByRole("tabpanel");
    await shows(panel, "reading");
    repo.write({ "../home/one": "" });
    await shows(panel, "writing");
    await page.getByRole("tab", { name: "Diff" }).click();
    await shows(panel, "+draft");
    await page.getByRole("tab", { name: "Sheet" }).click();
    await panel.getByRole("heading", { name: "Scope" }).waitFor();

    repo.write({ "../home/two": "" });
    await node(page, "web", "done").waitFor();
    assert.equal((await dispatcher.ended).status, 0);
    assert.equal(await page.getByRole("navigation", { name: "Timeline" }).getByRole("link").count(), 2);
    repo.sh(await page.locator(".command code", { hasText: "team land" }).innerText());
    await shows(page.locator(".heading"), "landed");
    assert.deepEqual(page.faults, []);
  });

  await suite.test("a gate shows its diff and verdicts, and is approved by keyboard", async (t) => {
    const repo = reviewedAtGate(t);
    const { pins } = repo.team("diff", "TASK-ship");
    const page = await open(t, repo);
    for (const text of ["+first version", "Read the first version", pins.slice(0, 12)])
      await shows(page.locator(".ask"), text);
    await until(async () => (await page.title()).startsWith("(1) "));
    for (let presses = 0; !(await page.evaluate(() => document.activeElement.matches("textarea"))); presses++) {
      assert.ok(presses < 20, "Tab reaches the comment");
      await page.keyboard.press("Tab");
    }
    await page.keyboard.type("Looks right");
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await node(page, "ship", "done").waitFor();
    const { quote, ref, pins: approved } = lastEvent(repo, "approve");
    assert.deepEqual([quote, ref, approved], ["Looks right", "dashboard", pins]);
  });

  await suite.test("an approval of a diff that has since changed is refused", async (t) => {
    const repo = reviewedAtGate(t);
    const page = await open(t, repo);
    await shows(page, "+first version");
    // The click is on its way while the work is redone elsewhere.
    let held;
    await page.route("**/approve", (route) => (held = route), { times: 1 });
    await button(page, "Approve").click();
    await until(() => held);
    repo.team("reject", "TASK-ship", "--quote", "Again", "--ref", "test", "--to", "TASK-api");
    deliver(repo, "second version");
    await held.continue();

    await shows(page, "are not the ones that were shown");
    await shows(page, "The files have changed");
    assert.equal(repo.states().ship, "waiting");
    assert.ok(await button(page, "Approve").isDisabled());
    assert.equal(await page.getByText("+second version").count(), 0, "the diff is not swapped unasked");
    await button(page, "Show the new diff").click();
    await shows(page, "+second version");
    await button(page, "Approve").click();
    await node(page, "ship", "done").waitFor();
  });

  await suite.test("a rejection needs words, which reach the task; its change then shows", async (t) => {
    const repo = reviewedAtGate(t);
    const page = await open(t, repo);
    await button(page, "Reject").click();
    await shows(page.getByRole("alert"), "Say what must change");
    await page.keyboard.type("Count per user");
    await button(page, "Reject").click();
    await node(page, "api", "ready").click();
    await shows(page.getByRole("tabpanel"), "Count per user");
    assert.equal(await page.locator(".edges g.rework").count(), 1);
    deliver(repo, "second version");
    await page.getByRole("tab", { name: "Since last attempt" }).click();
    await shows(page.getByRole("tabpanel"), "-first version");
    await shows(page.locator(".ask"), "+second version");
  });

  await suite.test("a paused run's questions are answered on the page", async (t) => {
    const when = { task: "TASK-api", fact: "needsTable", equals: true };
    const repo = started(t, [work("api"), work("db", { when }), gate("ship", ["db"])]);
    repo.deliver("TASK-api", {}, "--verdict", "blocked", "--summary", "Stuck", "--question", "Per user or per key?");
    const page = await open(t, repo);
    await shows(page.locator(".ask"), "Per user or per key?");
    await page.getByLabel("Your answer", { exact: true }).fill("Per key");
    await button(page, "Resume").click();
    await node(page, "api", "ready").waitFor();
    assert.equal(lastEvent(repo, "resume").answer, "Per key");
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    await page.getByLabel("Value of needsTable").fill("true");
    await page.keyboard.press("Enter");
    await node(page, "db", "ready").waitFor();
  });

  await suite.test("markup from an agent is inert, on the page and in the report", async (t) => {
    const markup =
      '<img src=x onerror="ran=1"></script><script>ran=1</script> [link](javascript:ran=1) ![i](x) <http://example.test>';
    const tasks = [work("api", { goal: markup }), review("check", ["api"]), gate("ship", ["check"], { goal: markup })];
    const repo = started(t, tasks, { plan: { goal: markup }, name: "<img src=x>" });
    repo.deliver("TASK-api", { "api/<img src=x>.js": `${markup}\n` }, "--summary", markup);
    repo.deliver("TASK-check", {}, "--verdict", "pass", "--summary", markup, "--issue", markup);
    // Without its policy, so that the escaping itself is tested.
    const page = await open(t, repo, { bypassCSP: true });
    const isInert = async (scope) => {
      await shows(scope, markup);
      assert.equal(await page.locator("img, #root script, main script, a:not([href^='#'])").count(), 0);
      assert.equal(await page.evaluate(() => window.ran), undefined);
    };
    await isInert(page.locator(".verdicts"));
    await node(page, "check").press("Enter");
    for (const name of ["Result", "Sheet", "Diff"]) {
      await page.getByRole("tab", { name }).click();
      await isInert(page.getByRole("tabpanel", { name }));
    }
    await page.goto(pathToFileURL(repo.team("report").file).href);
    await isInert(page.locator("table"));
  });

  await suite.test("a diff hides nothing that is approved with it", async (t) => {
    const repo = started(t, [work("api"), gate("ship", ["api"], { inputs: ["terms.md"] })], {
      files: { "terms.md": "Terms\n", "api/run.sh": "true\n", "api/ends.txt": "line\n", "api/gone.txt": "" },
    });
    const attempt = repo.claim("TASK-api").write({
      "api/ends.txt": "line\r\n",
      "api/gone.txt": null,
      "api/image.bin": "\0\u0001",
      "api/名 字.txt": "a\u202eb\n-- a/x\n++ b/x",
    });
    chmodSync(attempt.path("api/run.sh"), 0o755);
    symlinkSync("run.sh", attempt.path("api/link"));
    attempt.team("finish");
    const page = await open(t, repo);
    for (const line of ["+line␍", "+a\ufffdb", "+++ b/x", "No newline at end of file", "unchanged: terms.md"])
      await shows(page, line);
    assert.deepEqual(await page.locator(".file summary").allTextContents(), [
      "api/ends.txt+1−1",
      "api/gone.txtdeleted",
      "api/image.binnewbinary",
      "api/linknewlink+1",
      "api/run.shexecutable",
      "api/名 字.txtnew+3",
    ]);
  });

  await suite.test("the timeline adds up time and cost, and a night's wait does not squeeze the work", async (t) => {
    const page = await open(t, reviewedAtGate(t));
    await node(page, "ship").waitFor();
    // No scripted agent reports a cost or waits all night, so the page's next update is edited.
    const update = await page.evaluate(
      () =>
        new Promise((resolve) =>
          new EventSource("events").addEventListener("message", ({ data }) => resolve(JSON.parse(data))),
        ),
    );
    const at = (minutes) => new Date(Date.now() - (600 - minutes) * 60_000).toISOString();
    const [built, reviewed, asked] = update.view.attempts;
    update.view.attempts = [
      { ...built, startedAt: at(0), endedAt: at(10), usage: { costUsd: 1.25 } },
      { ...built, attempt: 2, startedAt: at(10), endedAt: at(15), usage: { costUsd: 0.5 } },
      { ...reviewed, startedAt: at(15), endedAt: at(20) },
      { ...asked, startedAt: at(20) },
    ];
    await page.route("**/events?*", (route) =>
      route.fulfill({ contentType: "text/event-stream", body: `data: ${JSON.stringify(update)}\n\n` }),
    );
    await page.reload();
    await shows(page.locator(".timeline"), "15 min 0 s · $1.75");
    const widths = await page
      .locator(".bar")
      .evaluateAll((bars) => bars.map(({ style }) => Math.round(Number.parseFloat(style.width))));
    assert.deepEqual(widths, [43, 22, 22, 13]);
  });

  await suite.test("the graph and a task's tabs work by keyboard", async (t) => {
    const page = await open(t, reviewedAtGate(t));
    const focused = () =>
      page.evaluate(() => document.activeElement.dataset.task ?? document.activeElement.textContent);
    await node(page, "api").focus();
    for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
    await shows(page.getByRole("complementary", { name: "TASK-check" }), "Read the first version");
    await page.getByRole("tab", { name: "Result" }).press("ArrowRight");
    await page.getByRole("tabpanel", { name: "Sheet" }).waitFor();
    await page.keyboard.press("Escape");
    await until(async () => (await focused()) === "TASK-check");
  });

  await suite.test("among 1,000 tasks one can be found and opened", async (t) => {
    const repo = started(t, largePlan(1000));
    const page = await open(t, repo);
    await node(page, "ship", "pending").waitFor();
    assert.equal(await page.locator(".graph .node").count(), 1000);
    repo.claim("TASK-design");
    await shows(page.locator(".at-work"), "Build design");
    await page.getByLabel("Find a task").fill("PART-177.3");
    await until(async () => (await page.locator(".graph .node").count()) === 1);
    await node(page, "part-177.3").click();
    await shows(page.getByRole("complementary"), "needs TASK-design");
  });

  await suite.test("the page speaks Chinese, fits a phone, and says when its server has gone", async (t) => {
    const repo = reviewedAtGate(t);
    const server = await dashboard(t, repo.at(".", { LANG: "zh_CN.UTF-8" }));
    const page = await openPage(t, browser, server.url, { viewport: { width: 360, height: 700 } });
    await button(page, "批准").waitFor();
    assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await server.stop();
    await shows(page.getByRole("alert"), "连接已断开");
  });
});
