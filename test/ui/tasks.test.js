import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  button,
  dashboard,
  inChromium,
  keepRunning,
  line,
  node,
  openPage,
  reviewedAtGate,
  shows,
} from "../support/dashboard.js";
import { atGate, gate, review, started, until, work } from "../support/sandbox.js";

const waitFor = (file) => `until test -e "$HOME/${file}"; do sleep 0.05; done`;
const tab = (page, name) => page.getByRole("tab", { name }).click();

test("tasks and runs in Chromium", async (suite) => {
  const { browser, open } = await inChromium(suite);

  await suite.test("each attempt shows who sent it back and why, and only its own lines", async (t) => {
    const both = { write: ["app.js"] };
    const repo = started(t, [
      work("api", both),
      work("web", { ...both, needs: ["TASK-api"] }),
      review("check", ["api", "web"], { reworkTo: "TASK-api" }),
    ]);
    const middle = "same\n".repeat(9);
    for (const round of [1, 2, 3]) {
      repo.deliver("TASK-api", { "app.js": `api ${round}\n${middle}` });
      repo.deliver("TASK-web", { "app.js": `api ${round}\n${middle}web ${round}\n` });
      if (round < 3)
        repo.deliver("TASK-check", {}, "--verdict", "rework", "--summary", "No", "--issue", `Issue ${round}`);
    }
    const page = await open(t, repo, `#/${repo.id}/TASK-api/2`);
    const panel = page.getByRole("tabpanel");
    for (const text of ["Sent back by TASK-check (reviewer)", "Issue 1"]) await shows(panel, text);
    assert.doesNotMatch(await panel.innerText(), /Issue 2/);
    await page.getByRole("link", { name: "#1" }).click();
    await until(async () => /done/.test(await panel.innerText()) && !/Issue|Sent back/.test(await panel.innerText()));

    await page.goto(page.url().replace("api/1", "web/2"));
    await tab(page, "Since last attempt");
    await line(panel, "+web 2").waitFor();
    assert.deepEqual(await panel.locator(".line:is(.added, .removed) code").allTextContents(), ["-web 1", "+web 2"]);
  });

  await suite.test("a blocked attempt shows what it wrote, and a stopped one has its bar", async (t) => {
    const repo = started(t, [
      work("api"),
      review("one", ["api"]),
      review("two", ["api"]),
      gate("ship", ["one", "two"]),
    ]);
    repo.deliver(
      "TASK-api",
      { "api/a.js": "half\n" },
      "--verdict",
      "blocked",
      "--summary",
      "Stuck",
      "--question",
      "Why?",
    );
    repo.team("resume", "--answer", "Because");
    repo.deliver("TASK-api", { "api/a.js": "whole\n" });
    repo.claim("TASK-two");
    repo.team("cancel");
    const page = await open(t, repo, `#/${repo.id}/TASK-api/1`);
    await tab(page, "Diff");
    for (const text of ["the work that was saved", "+half"]) await shows(page.getByRole("tabpanel"), text);
    assert.match(await page.locator('.bar[href$="TASK-two/1"]').getAttribute("title"), /stopped/);
  });

  await suite.test("without the run's history, a task's diff says so", async (t) => {
    const repo = atGate(t);
    repo.approve("TASK-ship");
    repo.team("land", "--squash");
    repo.git("clone", "-q", "--no-local", "--single-branch", ".", "../later");
    const page = await open(t, repo.at("../later"), `#/${repo.id}/TASK-api`);
    await tab(page, "Diff");
    await shows(page.getByRole("tabpanel").getByRole("alert"), /history/);
  });

  await suite.test(
    "a task whose dispatcher died is not running, and the page runs, pauses and resumes it",
    async (t) => {
      const repo = started(t, [
        work("api", { run: `echo $$ >> "$HOME/agents"; ${waitFor("go")}; mkdir api; touch api/a` }),
      ]);
      const agents = () => (repo.has("../home/agents") ? repo.read("../home/agents").trim().split("\n").length : 0);
      const page = await open(t, repo);
      const dispatcher = keepRunning(t, repo, "run");
      await until(() => agents() === 1);
      process.kill(dispatcher.pid, "SIGKILL");
      await shows(node(page, "api"), "nobody at work");
      await button(page, "Run agents").click();
      await until(() => agents() === 2);
      await button(page, "Pause").click();
      await page.getByLabel("Tell the team").fill("Keep it small");
      await button(page, "Send").click();
      await shows(page, "Sent to TASK-api.");
      await button(page, "Resume").click();
      await until(() => agents() === 3);
      repo.write({ "../home/go": "" });
      await node(page, "api", "done").waitFor();
    },
  );

  await suite.test("after Resume, a task that the terminal ran is not shown as running", async (t) => {
    const repo = started(t, [work("api", { run: `touch "$HOME/begun"; ${waitFor("never")}` })]);
    const dispatcher = keepRunning(t, repo, "run");
    await until(() => repo.has("../home/begun"));
    repo.team("pause");
    await dispatcher.ended;
    const page = await open(t, repo);
    await button(page, "Resume").click();
    await button(page, "Run agents").waitFor();
    assert.equal(await page.locator(".node.is-busy, .bar.is-busy").count(), 0);
  });

  await suite.test("stopping team ui stops its agents and keeps their work", async (t) => {
    const repo = started(t, [
      work("api", { run: `mkdir api; echo half > api/a; echo $$ > "$HOME/pid"; ${waitFor("never")}` }),
    ]);
    const server = await dashboard(t, repo);
    await button(await openPage(t, browser, server.url), "Run agents").click();
    await until(() => repo.has("../home/pid"));
    assert.equal((await server.stop()).status, 0);
    assert.throws(() => process.kill(Number(repo.read("../home/pid")), 0), /ESRCH/);
    assert.match(repo.team("diff", "TASK-api", "--attempt", "1").patch, /\+half/);
  });

  await suite.test("the activity follows its end, but holds a reader's place and selection", async (t) => {
    const run = `seq 1 200; ${waitFor("one")}; seq 201 400; ${waitFor("two")}; seq 401 600; ${waitFor("never")}`;
    const repo = started(t, [work("api", { run })]);
    keepRunning(t, repo, "run");
    const page = await open(t, repo);
    await node(page, "api", "claimed").click();
    const feed = page.locator(".feed");
    const left = () => feed.evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight);
    await shows(feed, /\b200\b/);
    repo.write({ "../home/one": "" });
    await shows(feed, /\b400\b/);
    assert.ok((await left()) < 2);
    await feed.evaluate((list) => {
      list.scrollTop = 100;
      const text = list.querySelector("p").firstChild;
      getSelection().setBaseAndExtent(text, 0, text, 1);
    });
    repo.write({ "../home/two": "" });
    await shows(feed, /\b600\b/);
    assert.deepEqual(await feed.evaluate((list) => [list.scrollTop, String(getSelection())]), [100, "1"]);
    await button(page, "Go to the latest ↓").click();
    assert.ok((await left()) < 2);
  });

  await suite.test("runs with one goal are told apart, and a notification says when one needs you", async (t) => {
    const repo = started(t, [work("web")]);
    const runs = [repo.id, repo.start([work("api"), gate("ship", ["api"])])];
    const page = await open(t, repo);
    await page.addInitScript(() => {
      document.hasFocus = () => false;
      window.notified = [];
      window.Notification = class {
        static permission = "default";
        static requestPermission = async () => "granted";
        constructor(title, { body }) {
          window.notified.push(`${title}: ${body}`);
        }
      };
    });
    await page.reload();
    for (const run of runs)
      await shows(page.getByRole("navigation", { name: "Runs" }), new RegExp(`${run.slice(0, 10)} · (now|\\d+m ago)`));
    await button(page, "Notify me when a run needs me").click();
    repo.claim("TASK-api", "--run", repo.id).write({ "api/a.js": "one\n" }).team("finish");
    await page.waitForFunction(() => window.notified.length > 0);
    assert.match(String(await page.evaluate(() => window.notified)), /^app needs you: Test the thing[^,]*$/);
  });

  await suite.test(
    "in a large run a failed task stands out and long ids differ, on the page and in the SVG",
    async (t) => {
      const names = Array.from({ length: 70 }, (_, index) => `migrate-the-billing-service-part-${index}`);
      const tasks = names.map((name, index) => work(name, index === 0 ? { run: "false" } : {}));
      const repo = started(t, [...tasks, gate("ship", names, { reworkTo: tasks[1].id })]);
      repo.exec("team", ["run"]);
      const page = await open(t, repo);
      assert.match(await node(page, names[0]).getAttribute("title"), /failed/);
      const end = node(page, names[69]).getByText("part-69");
      const [tile, text] = [await node(page, names[69]).boundingBox(), await end.boundingBox()];
      assert.ok(text.x + text.width <= tile.x + tile.width);

      await page.goto(pathToFileURL(repo.team("report").file).href);
      const labels = await page.locator("svg g text").allTextContents();
      assert.equal(new Set(labels).size, 71);
      assert.match(labels[0], /^✗ /);
      assert.equal(await page.locator("svg [stroke-dasharray]").count(), 0, "no rework took place");
    },
  );

  await suite.test("a sheet keeps the signs in names, and is Chinese under Chinese", async (t) => {
    const goal = "Edit __init__.py, src/*/a/*.py and C:\\_x";
    const repo = started(t, [work("api", { goal, run: "false" })]).at(".", { LANG: "zh_CN.UTF-8" });
    repo.exec("team", ["run"]);
    const page = await open(t, repo);
    assert.match(await page.locator(".ask blockquote").innerText(), /^[^\n]*\p{sc=Han}/u);
    await node(page, "api").click();
    await tab(page, "交接单");
    await shows(page.getByRole("tabpanel"), goal);
    assert.match(await page.locator(".prose h2").first().innerText(), /\p{sc=Han}/u);
  });

  await suite.test("on a phone, the Chinese report's tables can be read", async (t) => {
    const repo = reviewedAtGate(t).at(".", { LANG: "zh_CN.UTF-8" });
    const url = pathToFileURL(repo.team("report").file).href;
    const page = await openPage(t, browser, url, { viewport: { width: 360, height: 700 } });
    const cells = await page
      .locator("td")
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().toJSON()));
    assert.ok(cells.length > 0 && cells.every(({ width, right }) => width > 300 && right <= 360));
  });
});
