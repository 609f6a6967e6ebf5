import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, button, inChromium, link, node, shows } from "../support/dashboard.js";
import { gate, project, until, work } from "../support/sandbox.js";

const PLAN = {
  goal: "Limit the rate",
  tasks: [work("api", { checks: ["test -f api/a.js"] }), gate("go", ["api"]), work("web", { needs: ["TASK-go"] })],
};

/** As planner it asks once, and then drafts PLAN. As implementer it writes one file. */
const AGENT = `case $TEAM_TASK in
  plan) if grep -q "Per key"; then cat "$HOME/plan.json"; else echo '{"questions":["Per user or per key?"]}'; fi > "$TEAM_RESULT";;
  *) folder=$(echo $TEAM_TASK | cut -c6-); mkdir $folder; echo one > $folder/a.js;;
esac`;

function withAgent(t, command, config) {
  const repo = project(t, { config: { hosts: { script: { command } }, host: "script", ...config } });
  return repo.write({ "../home/plan.json": JSON.stringify({ plan: PLAN }) });
}

async function draft(page, goal) {
  await page.getByLabel("Goal").fill(goal);
  await page.keyboard.press("Control+Enter");
}

test("a goal in Chromium", async (suite) => {
  const { open } = await inChromium(suite);

  await suite.test(
    "the planner's question and checks are settled on the page, and the run goes on after a gate",
    async (t) => {
      const repo = withAgent(t, AGENT);
      const page = await open(t, repo, "#/new");
      await page.getByLabel("Goal").pressSequentially("Limit it, @impl");
      for (const key of ["Enter", "Control+Enter"]) await page.keyboard.press(key);
      await shows(page, "Per user or per key?");
      await page.getByLabel("Your answer").fill("Per key");
      await button(page, "Answer").click();
      await shows(page.locator(".ask code"), "test -f api/a.js");
      await button(page, "Only suggest them").click();
      await shows(page.locator(".plan"), "Suggested");
      await page.reload();
      await button(page, "Run this plan").click({ trial: true });
      assert.equal(repo.git("branch", "--list", "team/*"), "");
      await button(page, "Run this plan").click();

      await link(page, "Review and answer").click();
      await answer(page, "Approve");
      await node(page, "web", "done").waitFor();
      assert.match(repo.sh("team report --format markdown"), /Limit it, @.*implementer/);
      await link(page, "New goal").click();
      assert.equal(await page.getByLabel("Goal").inputValue(), "");
    },
  );

  await suite.test("discarding stops the planner and keeps the words; one goal is drafted at a time", async (t) => {
    const repo = withAgent(t, 'echo $$ > "$HOME/pid"; echo thinking; sleep 600');
    const page = await open(t, repo, "#/new");
    await draft(page, "Limit it");
    await shows(page, "thinking");
    const second = await page.evaluate(() =>
      fetch("draft", { method: "POST", body: '{"goal":"Another"}' }).then((reply) => reply.json()),
    );
    assert.equal(second.error.code, "DRAFT_UNDER_WAY");
    await button(page, "Discard").click();
    assert.equal(await page.getByLabel("Goal").inputValue(), "Limit it");
    assert.throws(() => process.kill(Number(repo.read("../home/pid")), 0), /ESRCH/);

    await draft(page, "Ask @nobody");
    await shows(page.getByRole("alert"), "nobody");
    assert.equal(await page.getByLabel("Goal").inputValue(), "Ask @nobody");
  });

  await suite.test("a landing that is refused says why, and can be tried again; a run can be cancelled", async (t) => {
    const repo = project(t);
    repo.start([work("api")]);
    repo.deliver("TASK-api", { "api/a.js": "one\n" });
    repo.write({ "api/a.js": "mine\n" });
    const page = await open(t, repo);
    const land = async () => {
      for (const name of ["Land", "Yes, land it"]) await button(page, name).click();
    };
    await land();
    await shows(page.getByRole("alert"), "api/a.js");
    assert.equal(repo.read("api/a.js"), "mine\n");
    repo.write({ "api/a.js": null });
    await land();
    await shows(page.locator(".heading"), "landed");

    repo.start([work("web")], { goal: "Second" });
    await page.getByRole("link", { name: "Second" }).click();
    for (const name of ["Cancel run", "Yes, cancel it"]) await button(page, name).click();
    await until(() => repo.team("status", "--run", repo.id).state === "cancelled");
  });
});
