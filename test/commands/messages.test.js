import assert from "node:assert/strict";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { started, work } from "../support/sandbox.js";

async function load(path) {
  const { areas } = await tsImport(`../../lib/messages/${path}.ts`, import.meta.url);
  const merged = (kind) => {
    const entries = areas.flatMap((area) => Object.entries(area[kind]));
    assert.deepEqual(
      entries.filter(([key], index) => entries.findIndex(([other]) => other === key) !== index),
      [],
      "keys used twice",
    );
    return Object.fromEntries(entries);
  };
  return { errors: merged("errors"), phrases: merged("phrases") };
}

const placeholders = (text) =>
  [
    ...new Set(
      [text]
        .flat()
        .join()
        .match(/\{\w+\}/g),
    ),
  ].sort();
const commandOf = (action) => /: ((?:team|git|cat|ps|npm) .*)$/.exec(action)?.[1].replace(/"[^"]*"/g, '""');

test("every Chinese message has the placeholders and the command of its English one", async () => {
  const [english, chinese] = await Promise.all([load("en/index"), load("zh/index")]);
  for (const kind of ["errors", "phrases"]) {
    for (const [key, text] of Object.entries(english[kind]))
      assert.deepEqual(placeholders(chinese[kind][key]), placeholders(text), key);
  }
  for (const [code, [, action]] of Object.entries(english.errors)) {
    const [summary, translated] = chinese.errors[code];
    assert.match(summary + translated, /\p{Script=Han}/u, code);
    assert.ok(translated.replace(/"[^"]*"/g, '""').endsWith(commandOf(action) ?? ""), code);
  }
});

test("the locale or TEAM_LANG chooses the language, and codes stay", (t) => {
  const repo = started(t, [work("a")]);
  const chinese = repo.at(".", { LANG: "zh_CN.UTF-8" });
  assert.match(chinese.sh("team status"), /TASK-a +就绪/);
  assert.equal(chinese.team("status").tasks[0].state, "ready");
  assert.match(chinese.refused("UNKNOWN_TASK", "claim", "TASK-x").summary, /没有任务 TASK-x/);
  assert.match(chinese.at(".", { TEAM_LANG: "en" }).sh("team status"), /TASK-a +ready/);
  assert.match(repo.at(".", { TEAM_LANG: "zh-CN" }).sh("team status"), /就绪/);
});
