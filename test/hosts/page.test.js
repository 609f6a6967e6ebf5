import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, button, comment, inChromium, link, node, shows } from "../support/dashboard.js";
import { gate, repository, review, work } from "../support/sandbox.js";
import { withHosts } from "./support/hosts.js";
import { result, shell, teamTool, write } from "./support/model.js";

const PLAN = {
  goal: "Limit the rate",
  tasks: [work("api"), review("check", ["api"]), gate("ship", ["check"])],
};

test("claude: from a goal typed on the page to its landing, without the terminal", async (t) => {
  const repo = repository(t);
  const model = await withHosts(t, repo, ["claude"]);
  model.on("# Draft a plan", result({ plan: PLAN }));
  const builder = model.on(
    "# TASK-api",
    shell("ls README.md"),
    teamTool("ask_person", { question: "How many a minute?" }),
    write("api/limit.js", "limit(5);\n"),
    result({ summary: "Add a limit" }),
  );
  const pass = result({ summary: "Sound", verdict: "pass" });
  model.on("# TASK-check", pass);
  const page = await (await inChromium(t)).open(t, repo);
  page.setDefaultTimeout(180_000);

  await link(page, "Type a goal").click();
  await page.getByLabel("Goal").fill("Add rate limiting");
  await button(page, "Draft a plan").click();
  for (const text of ["Limit the rate", "api/**", /Planning took .*\$/]) await shows(page.locator(".ask"), text);
  assert.equal(repo.git("branch", "--list", "team/*"), "", "nothing starts before the plan is accepted");
  await button(page, "Run this plan").click();

  await node(page, "api", "claimed").click();
  const drawer = page.getByRole("complementary");
  await shows(drawer.locator('[data-kind="ran"]'), "ls README.md");
  await drawer.getByLabel("Your answer").fill("Five");
  await button(drawer, "Answer").click();
  await node(page, "api", "done").waitFor();
  assert.match(builder[2].toolOutput, /Five/);
  await page.getByRole("tab", { name: "Activity" }).click();
  await shows(drawer.locator('[data-kind="edited"]'), "api/limit.js");
  await shows(drawer.locator(".feed-foot"), /4000 .*400 .*\$\d/);
  await page.keyboard.press("Escape");

  await link(page, "Review and answer").click();
  const mender = model.on("Name the number", write("api/most.js", "most = 5;\n"), result({ summary: "Name it" }));
  await comment(page, "+limit(5);", "Name the number");
  model.on("# TASK-check", pass);
  await answer(page, "Reject");
  await shows(page, "TASK-ship was rejected");
  await link(page, "Review and answer").click();
  await shows(page, "+most = 5;");
  assert.match(mender[0].text, /api\/limit\.js:1/);
  await answer(page, "Approve");

  await button(page, "Land").click();
  await button(page, "Yes, land it").click();
  for (const text of ["landed", /tokens/, /^\$\d/]) await shows(page.locator(".heading"), text);
  assert.equal(repo.read("api/limit.js") + repo.read("api/most.js"), "limit(5);\nmost = 5;\n");
  assert.equal(repo.git("status", "--porcelain"), "");
});
