// What the page settles with agents at work: their requests, their budget, and a landing that needs mending.
import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, button, inChromium, link, node, shows } from "../support/dashboard.js";
import { gate, PACKAGE, project, work } from "../support/sandbox.js";

const MARKUP = '<img src=x onerror="ran=1"><script>ran=1</script>';
const bash = (command) => ["permit", { tool_name: "Bash", input: { command } }];

function withAskingHost(t, script, config) {
  const repo = project(t).write({
    "../home/host.sh": `#!/bin/sh\nexec node "${PACKAGE}/test/support/asking-host.js" "$@"`,
    "../home/script.json": JSON.stringify(script),
  });
  repo.configure({
    host: "asks",
    hosts: { asks: { type: "claude", command: repo.path("../home/host.sh") } },
    ...config,
  });
  return repo;
}

test("agents at work in Chromium", async (suite) => {
  const { open } = await inChromium(suite);

  await suite.test("paths and permissions are allowed and refused, and the feed shows it as text", async (t) => {
    const calls = [
      ["request_paths", { paths: ["web/yes.js"], reason: MARKUP }],
      ["request_paths", { paths: ["web/no.js"], reason: "Tidier" }],
      ["request_paths", { paths: ["web/never.js"], reason: "Tidier still" }],
      bash(`make docs${"\n".repeat(40)}make more`),
      bash(`make clean # ${MARKUP}`),
    ];
    const repo = withAskingHost(t, { says: `Starting ${MARKUP}`, calls });
    repo.start([work("api")]);
    // Without its policy, so that the escaping itself is tested.
    const page = await open(t, repo, "", { bypassCSP: true });
    await button(page, "Run agents").click();
    const settle = async (text, choice, words = "") => {
      const question = page.locator(".ask", { hasText: text });
      await question.getByLabel("Your answer").fill(words);
      assert.equal(await page.locator("img, #root script").count(), 0);
      await button(question, choice).click();
    };
    await settle(MARKUP, "Allow");
    await settle("web/no.js", "Refuse", "Leave the web alone");
    await settle("web/never.js", "Refuse");
    // Blank lines cannot push the end of a command out of view.
    await settle(`make docs${"\\n".repeat(40)}make more`, "Allow");
    await settle("make clean", "Refuse", "Keep the cache");
    await node(page, "api", "done").click();
    const replies = repo
      .read("../home/replies")
      .trim()
      .split("\n")
      .map((each) => JSON.parse(each));
    assert.match(replies[0], /web\/yes\.js/);
    assert.match(replies[1], /Leave the web alone/);
    assert.match(replies[2], /does not allow it/);
    assert.deepEqual(
      repo.events().filter((event) => event.startsWith("allow")),
      ["allow TASK-api"],
    );
    assert.equal(JSON.parse(replies[3]).behavior, "allow");
    assert.match(replies[4], /"deny".*Keep the cache/);

    await page.getByRole("tab", { name: "Activity" }).click();
    await shows(page.locator('.step[data-kind="said"]'), `Starting ${MARKUP}`);
    assert.deepEqual(await page.locator('.step[data-kind="denied"] p').allTextContents(), [
      `Bash make clean # ${MARKUP}`,
    ]);
    assert.equal(await page.locator("img, #root script").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });

  await suite.test("a quick goal with a check and a budget, on a base that fails", async (t) => {
    const repo = withAskingHost(t, { says: "On it", costUSD: 0.6 }, { checks: ["echo No key; test -f .env"] });
    repo.commit({ ".gitignore": ".env\n" });
    repo.write({ ".env": "KEY=1\n" });
    const page = await open(t, repo, "#/new");
    await page.getByLabel("Goal").fill("Add the API");
    await page.getByLabel("Small change").check();
    await page.getByLabel("Budget in US dollars").fill("0.5");
    await page.getByLabel("Extra check").fill("test -f api/a.js");
    await button(page, "Draft a plan").click();
    for (const text of ["No key", ".worktreeinclude", "/.env"]) await shows(page.locator(".ask"), text);
    await button(page, "Do without them").click();
    await shows(page.locator(".plan"), "test -f api/a.js");
    assert.doesNotMatch(await page.locator(".plan").innerText(), /No key/);
    await button(page, "Run this plan").click();
    await shows(page.locator(".ask"), "The budget is spent");
    await page.getByLabel("New budget in US dollars").fill("2");
    await button(page, "Resume").click();
    await button(page, "Land").waitFor();
    await shows(page.locator(".heading"), "$1.20");
  });

  await suite.test("agents mend a conflict and land the run, unless its gate must be approved again", async (t) => {
    const hosts = { script: { command: 'echo "both $TEAM_RUN" > api/a.js' } };
    const repo = project(t, { config: { hosts, host: "script" } });
    const page = await open(t, repo);
    const press = async (...names) => {
      for (const name of names) await button(page, name).click();
    };
    for (const hasGate of [false, true]) {
      const run = repo.start([work("api"), ...(hasGate ? [gate("ship", ["api"])] : [])]);
      repo.deliver("TASK-api", { "api/a.js": "theirs\n" });
      if (hasGate) repo.approve("TASK-ship");
      repo.commit({ "api/a.js": "mine\n" });
      await page.locator(`nav a[href="#/${run}"]`).click();
      await press("Land", "Yes, land it", "Have agents mend it and land", "Yes, land it");
      if (hasGate) {
        await link(page, "Review and answer").click();
        await shows(page, `+both ${run}`);
        await answer(page, "Approve");
        await button(page, "Land").click();
        assert.equal(repo.read("api/a.js"), "mine\n");
        await press("Yes, land it");
      }
      await shows(page.locator(".heading"), "landed");
      assert.equal(repo.read("api/a.js"), `both ${run}\n`);
    }
  });

  await suite.test("agents mend a check that fails only with the branch's new work, and land the run", async (t) => {
    const repo = project(t, { config: { hosts: { script: { command: "echo two > api/a.js" } }, host: "script" } });
    repo.commit({ wanted: "one\n" });
    repo.start([work("api", { checks: ["grep -f wanted api/a.js"] })]);
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    repo.commit({ wanted: "two\n" });
    const page = await open(t, repo);
    for (const name of ["Land", "Yes, land it"]) await button(page, name).click();
    await shows(page, "The run cannot land as it is.");
    for (const name of ["Have agents mend it and land", "Yes, land it"]) await button(page, name).click();
    await shows(page.locator(".heading"), "landed");
    assert.equal(repo.read("api/a.js"), "two\n");
  });
});
