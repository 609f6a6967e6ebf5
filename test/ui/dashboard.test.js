import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  button,
  dashboard,
  inChromium,
  keepRunning,
  largePlan,
  line,
  link,
  node,
  openPage,
  reviewedAtGate,
  shows,
} from "../support/dashboard.js";
import { gate, project, review, started, until, work } from "../support/sandbox.js";

test("in Chromium", async (suite) => {
  const { browser, open } = await inChromium(suite);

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
    await line(panel, "+draft").waitFor();
    await page.getByRole("tab", { name: "Sheet" }).click();
    await panel.getByRole("heading", { name: "Scope" }).waitFor();

    repo.write({ "../home/two": "" });
    await node(page, "web", "done").waitFor();
    assert.equal((await dispatcher.ended).status, 0);
    assert.equal(await page.getByRole("navigation", { name: "Timeline" }).getByRole("link").count(), 2);
    await page.keyboard.press("Escape");
    await button(page, "Land").click();
    await shows(page.getByRole("dialog"), "Land this run on main?");
    await button(page, "Yes, land it").click();
    await shows(page.locator(".heading"), "landed");
    assert.equal(repo.read("api/a.js"), "draft\n");
  });

  await suite.test("markup from an agent is inert, on the page and in the report", async (t) => {
    const markup =
      '<img src=x onerror="ran=1"></script><script>ran=1</script> [link](javascript:ran=1) ![i](x) <http://example.test>';
    const tasks = [work("api", { goal: markup }), review("check", ["api"]), gate("ship", ["check"], { goal: markup })];
    const repo = started(t, tasks, { plan: { goal: markup }, name: "<img src=x>" });
    repo.deliver("TASK-api", { "api/<img src=x>.js": `${markup}\n` }, "--summary", markup);
    repo.deliver("TASK-check", {}, "--verdict", "pass", "--summary", markup, "--issue", markup);
    // Without its policy, so that the escaping itself is tested.
    const page = await open(t, repo, "", { bypassCSP: true });
    const isInert = async (scope) => {
      await shows(scope, markup);
      assert.equal(await page.locator("img, #root script, main script, a:not([href^='#'])").count(), 0);
      assert.equal(await page.evaluate(() => window.ran), undefined);
    };
    await link(page, "Review and answer").click();
    for (const part of [".verdicts", ".issues", ".files"]) await isInert(page.locator(part));
    await page.goBack();
    await node(page, "check").press("Enter");
    for (const name of ["Result", "Sheet", "Diff"]) {
      await page.getByRole("tab", { name }).click();
      await isInert(page.getByRole("tabpanel", { name }));
    }
    await page.goto(pathToFileURL(repo.team("report").file).href);
    await isInert(page.locator("table"));
  });

  await suite.test("the timeline adds up time and cost, and a night's wait does not squeeze the work", async (t) => {
    const page = await open(t, reviewedAtGate(t));
    await node(page, "ship").waitFor();
    // No scripted agent reports a cost or waits all night, so the page's next update is edited.
    const update = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const socket = new WebSocket(`ws://${location.host}${location.pathname}events`);
          socket.onmessage = ({ data }) => data && resolve(JSON.parse(data));
        }),
    );
    const at = (minutes) => new Date(Date.now() - (600 - minutes) * 60_000).toISOString();
    const [built, reviewed, asked] = update.view.attempts;
    update.view.attempts = [
      { ...built, startedAt: at(0), endedAt: at(10), usage: { costUsd: 1.25 } },
      { ...built, attempt: 2, startedAt: at(10), endedAt: at(15), usage: { costUsd: 0.5 } },
      { ...reviewed, startedAt: at(15), endedAt: at(20) },
      { ...asked, startedAt: at(20) },
    ];
    await page.routeWebSocket(/events/, (socket) => socket.send(JSON.stringify(update)));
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
    await page.getByRole("tabpanel", { name: "Activity" }).waitFor();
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
    await link(page, "审阅并答复").waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await link(page, "审阅并答复").click();
    await line(page, "+first version").waitFor();
    await button(page, "结论").click();
    await button(page, "批准").waitFor();
    assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await server.stop();
    await shows(page.getByRole("alert"), "连接已断开");
  });
});
