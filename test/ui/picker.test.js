import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { dashboard, launchBrowser, openPage } from "../support/dashboard.js";
import { project, until } from "../support/sandbox.js";

const role = (name, more = "") => `---\nname: ${name}\n${more}\n---\nHelps.\n\nA private prompt.\n`;

test("the role picker", async (suite) => {
  const browser = await launchBrowser(suite);
  const repo = project(suite, {
    files: {
      ".claude/agents/api.md": role("API Reviewer", 'description: "</script><img src=x>"'),
      ".claude/agents/front.md": role("frontend", "aliases: [前端, ui]"),
      ".claude/agents/test.md": role("测试工程师", "aliases: [测试]"),
    },
  });
  const places = {
    "in the dashboard": `${(await dashboard(suite, repo)).url}#/roles`,
    "as one file": pathToFileURL(repo.team("roles", "panel").file).href,
  };

  for (const [where, url] of Object.entries(places)) {
    const open = async (t) => {
      const page = await openPage(t, browser, url);
      const field = page.getByRole("textbox", { name: "Instruction" });
      await field.focus();
      const holds = (text) => until(async () => (await field.inputValue()) === text, text);
      const offers = (...names) =>
        until(async () => String(await page.locator("[role=option] b").allTextContents()) === String(names), names);
      return { page, field, holds, offers };
    };

    await suite.test(`${where}, chooses by keyboard, copies, and sends nothing`, async (t) => {
      const { page, holds, offers } = await open(t);
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      await page.keyboard.type("Ask @REV");
      await offers("@reviewer", "@{API Reviewer}");
      for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
      await holds("Ask @{API Reviewer} ");
      await page.keyboard.type("and @ui");
      await page.keyboard.press("Tab");
      await page.keyboard.type("to mail me@front");
      await page.keyboard.press("Enter");
      await page.keyboard.type("@pl");
      for (const key of ["Escape", "Enter", "Control+Enter"]) await page.keyboard.press(key);
      await page.getByText("Copied").waitFor();
      assert.equal(
        await page.evaluate(() => navigator.clipboard.readText()),
        "Ask @{API Reviewer} and @frontend to mail me@front\n@pl",
      );
      assert.equal(await page.locator("img").count(), 0);
      assert.ok(!(await page.content()).includes("private prompt"));
      assert.deepEqual([requests, page.faults], [[], []]);
    });

    await suite.test(`${where}, inserts only mentions that team reads`, async (t) => {
      const { page, field, holds } = await open(t);
      for (const typed of ["-@ui", "src/@ui", "@ui/＠ver"]) {
        await page.keyboard.insertText(typed);
        await page.keyboard.press("Enter");
      }
      await holds("-@frontend src/@ui\n@ui/@verifier ");
      await field.fill("either/");
      await page.getByRole("option", { name: "@frontend" }).click();
      await holds("either/ @frontend ");
    });

    await suite.test(`${where}, leaves its keys to a Chinese input method`, async (t) => {
      const { page, field, holds, offers } = await open(t);
      const input = await page.context().newCDPSession(page);
      await page.keyboard.insertText("请＠");
      await input.send("Input.imeSetComposition", { text: "f", selectionStart: 1, selectionEnd: 1 });
      await offers("@frontend", "@verifier");
      await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
      assert.equal(await field.inputValue(), "请＠f");
      await input.send("Input.insertText", { text: "测试" });
      await offers("@{测试工程师}");
      await page.keyboard.press("Enter");
      await holds("请@{测试工程师} ");
    });
  }
});
