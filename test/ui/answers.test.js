import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  answer,
  button,
  comment,
  dashboard,
  deliverReviewed,
  inChromium,
  lastEvent,
  line,
  link,
  node,
  openPage,
  reviewedAtGate,
  shows,
} from "../support/dashboard.js";
import { sshKey } from "../support/forgery.js";
import { atGate, gate, project, review, started, until, work } from "../support/sandbox.js";
import { shared } from "../support/server.js";

/** Two separate clicks on one spot, whatever is there by the second. */
async function clickTwice(page, target, ms) {
  await target.click({ trial: true });
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await sleep(ms);
  await page.mouse.click(x + width / 2, y + height / 2, { clickCount: 2 });
}

test("answering in Chromium", async (suite) => {
  const { browser, open, openGate } = await inChromium(suite);

  await suite.test("a double click approves nothing unconfirmed, and never the next gate", async (t) => {
    const repo = started(t, [work("api"), gate("first", ["api"]), gate("ship", ["first"])]);
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    const page = await openGate(t, repo, "first");
    const sent = [];
    page.on("request", (request) => request.url().endsWith("/approve") && sent.push(request.postDataJSON().task));
    await page.evaluate(() => {
      new MutationObserver(() => {
        window.wasDisabled ??= document.querySelector("dialog .primary")?.disabled;
      }).observe(document.body, { childList: true, subtree: true });
    });
    await clickTwice(page, button(page, "Approve"), 350);
    await shows(page.getByRole("dialog"), "Files that you have not marked as viewed: 1");
    assert.equal(await page.evaluate(() => window.wasDisabled), true, "what has just appeared takes no click");
    assert.deepEqual(sent, []);
    await clickTwice(page, button(page, "Yes, approve"), 400);
    await shows(page, "TASK-first was approved by Test User");
    await shows(page, "Go on with ship?");
    assert.deepEqual([sent, repo.states().ship], [["TASK-first"], "waiting"]);
  });

  await suite.test("a gate is read, commented on and answered by keyboard alone", async (t) => {
    const repo = reviewedAtGate(t);
    const page = await open(t, repo);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const hasFocus = (selector) => page.evaluate((selector) => document.activeElement.matches(selector), selector);
    const enter = async (target) => {
      await target.click({ trial: true });
      for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
        assert.ok(presses < 20, "Tab reaches it");
        await press("Tab");
      }
      await press("Enter");
    };
    await until(async () => (await page.title()).startsWith("(1) "));
    await enter(link(page, "Review and answer"));
    await line(page, "+first version").waitFor();
    await press("c", "Enter");
    await until(() => hasFocus(".remark textarea"));
    await page.keyboard.type("Say second");
    await press("Control+Enter");
    await enter(button(page, "Reject"));
    await enter(button(page, "Yes, reject"));
    await node(page, "api", "ready").waitFor();

    deliverReviewed(repo, "second version");
    const { pins } = repo.team("diff", "TASK-ship");
    await enter(link(page, "Review and answer"));
    for (const text of ["+second version", "Read the second version", pins.slice(0, 12)]) await shows(page, text);
    await press("v");
    await shows(page, "1 of 1 viewed");
    await press("a");
    await until(() => hasFocus(".answer textarea"));
    await page.keyboard.type("Looks right");
    await enter(button(page, "Approve"));
    await enter(button(page, "Yes, approve"));
    await node(page, "ship", "done").waitFor();
    const { quote, ref, pins: approved } = lastEvent(repo, "approve");
    assert.deepEqual([quote, ref, approved], ["Looks right", "dashboard", pins]);
  });

  await suite.test("an approval of a diff that has since changed is refused", async (t) => {
    const repo = reviewedAtGate(t);
    const page = await openGate(t, repo);
    // The click is on its way while the work is redone elsewhere.
    let held;
    await page.route("**/approve", (route) => (held = route), { times: 1 });
    await answer(page, "Approve");
    await until(() => held);
    repo.team("reject", "TASK-ship", "--quote", "Again", "--ref", "test", "--to", "TASK-api");
    deliverReviewed(repo, "second version");
    await held.continue();

    await shows(page, "are not the ones that were shown");
    await button(page, "Go back").click();
    await shows(page, "The files have changed");
    assert.equal(repo.states().ship, "waiting");
    assert.ok(await button(page, "Approve").isDisabled());
    assert.equal(await page.getByText("+second version").count(), 0, "the diff is not swapped unasked");
    await button(page, "Show the new diff").click();
    await shows(page, "+second version");
    await answer(page, "Approve");
    await node(page, "ship", "done").waitFor();
  });

  await suite.test("a rejection needs words, which reach the task; its change then shows", async (t) => {
    const repo = reviewedAtGate(t);
    const page = await openGate(t, repo);
    await button(page, "Reject").click();
    await shows(page.getByRole("alert"), "Say what must change");
    await page.keyboard.type("Count per user");
    await answer(page, "Reject");
    await node(page, "api", "ready").click();
    await shows(page.getByRole("tabpanel"), "Count per user");
    assert.equal(await page.locator(".edges g.rework").count(), 1);
    deliverReviewed(repo, "second version");
    await page.getByRole("tab", { name: "Since last attempt" }).click();
    await shows(page.getByRole("tabpanel"), "-first version");
  });

  await suite.test("with eight tabs open, each is live and an answer goes at once", async (t) => {
    const repo = atGate(t);
    const first = await open(t, repo);
    let page;
    for (let tabs = 1; tabs < 8; tabs++) {
      page = await first.context().newPage();
      await page.goto(first.url());
      await link(page, "Review and answer").waitFor();
    }
    await link(page, "Review and answer").click();
    await answer(page, "Approve");
    await node(first, "ship", "done").waitFor();
  });

  await suite.test("drafts outlast Back and a restart, and an answer from elsewhere is named", async (t) => {
    const repo = atGate(t);
    const server = await dashboard(t, repo);
    const before = await openPage(t, browser, server.url);
    await link(before, "Review and answer").click();
    await comment(before, "+one", "Why one?");
    await before.getByLabel("Comment", { exact: true }).fill("Half a thought");
    await before.goBack();
    await before.goForward();
    assert.equal(await before.getByLabel("Comment", { exact: true }).inputValue(), "Half a thought");
    await until(
      () => repo.has(".git/team/dashboard.json") && /Half a thought/.test(repo.read(".git/team/dashboard.json")),
    );
    await server.stop();

    const page = await openGate(t, repo);
    await shows(page.locator(".files"), "Why one?");
    repo.approve("TASK-ship");
    await shows(page.getByRole("alert"), "TASK-ship was approved by Test User");
    assert.ok(await button(page, "Reject").isDisabled());
    await link(page, "← Run").click();
    await shows(page, "Your draft was not sent: Half a thought");
  });

  await suite.test("a paused run's questions are answered on the page, a fact with its own type", async (t) => {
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
    await page.getByLabel("Yes (true)").check();
    await button(page, "Resume").click();
    await node(page, "db", "ready").waitFor();
    assert.deepEqual(lastEvent(repo, "resume").facts, { needsTable: true });

    repo.team("pause", "Lunch");
    await shows(page.locator(".ask"), "Lunch");
    repo.team("resume");
    await shows(page, "was settled elsewhere");
  });

  await suite.test("a value that is given with Send back is kept", async (t) => {
    const when = { task: "TASK-api", fact: "tables", equals: 2 };
    const repo = started(t, [work("web"), work("api"), work("db", { when }), gate("ship", ["db", "web"])]);
    repo.deliver("TASK-web", { "web/a.js": "one\n" });
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    const page = await open(t, repo);
    await page.getByLabel("Value of tables").fill("2");
    await page.getByLabel("Send back").selectOption("TASK-web");
    await button(page, "Resume").click();
    for (const name of ["web", "db"]) await node(page, name, "ready").waitFor();
  });

  await suite.test("at the rework limit, the choice says that work goes back", async (t) => {
    const repo = started(t, [work("api"), review("check", ["api"])], { plan: { maxRework: 0 } });
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    repo.deliver("TASK-check", {}, "--verdict", "rework", "--summary", "No", "--issue", "Say two");
    const page = await open(t, repo);
    await button(page, "Resume").waitFor();
    assert.deepEqual(await page.locator("option").allTextContents(), ["The tasks that TASK-check named", "TASK-api"]);
    await button(page, "Resume").click();
    await node(page, "api", "ready").waitFor();
  });

  await suite.test("an approval is signed, and without the key the page says what is missing", async (t) => {
    const repo = project(t);
    const key = sshKey(repo, "approver");
    repo.configure({ approvers: [key.line] });
    repo.start([work("api"), gate("ship", ["api"])]);
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    const page = await openGate(t, repo);
    await answer(page, "Approve");
    await shows(page.getByRole("dialog"), key.fingerprint);
    repo.git("config", "user.signingKey", key.file);
    await button(page, "Yes, approve").click();
    await node(page, "ship", "done").waitFor();
    assert.equal(repo.team("verify").runs[0].signatures[0].key, key.fingerprint);
  });

  await suite.test("work from another machine is reviewed here, and the approval reaches the remote", async (t) => {
    const { repo, server, run, branch } = await shared(t, [work("api"), gate("ship", ["api"])]);
    const page = await open(t, repo);
    await node(page, "api", "ready").waitFor();
    server.clone("worker").claim("TASK-api", "--run", run).write({ "api/a.js": "from afar\n" }).team("finish");
    await link(page, "Review and answer").click();
    await shows(page, "+from afar");
    await answer(page, "Approve");
    await node(page, "ship", "done").waitFor();
    assert.ok(server.events(branch).includes("approve"));
  });
});
