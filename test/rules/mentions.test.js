import assert from "node:assert/strict";
import { test } from "node:test";
import { mentionsIn, unfinishedMention } from "../../lib/project/roles/mentions.ts";

const namesIn = (text) => mentionsIn(text).map(({ braced, word }) => braced ?? word);

test("mentions are found as people type them, and not in addresses, paths or code", () => {
  const cases = {
    "ask ＠api": ["api"],
    "请＠｛API Reviewer｝看": ["API Reviewer"],
    "@a/@b/@{c d}/@e": ["a", "b", "c d", "e"],
    "-@a\n- @b": ["a", "b"],
    "me@example.com, a-@example.com": [],
    "@types/node and node_modules/@types": [],
    "`@a` @@b": [],
  };
  for (const [text, names] of Object.entries(cases)) assert.deepEqual(namesIn(text), names, text);
});

test("the picker offers roles only where the parser will read one", () => {
  for (const text of ["＠re", "@a/@re", "-@re", "请@{re"])
    assert.equal(unfinishedMention(text, text.length).query, "re");
  for (const text of ["me@re", "src/@re", "a-@re", "\\@re"])
    assert.equal(unfinishedMention(text, text.length), undefined);
  assert.equal(unfinishedMention("`@re`", 4), undefined);
});
