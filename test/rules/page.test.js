import assert from "node:assert/strict";
import { test } from "node:test";
import { createPatch } from "diff";
import fc from "fast-check";
import { page as english } from "../../lib/messages/en/page.ts";
import { page as chinese } from "../../lib/messages/zh/page.ts";
import { endOf, partsOf } from "../../lib/ui/page/review/rows.ts";
import { linesOf } from "../../lib/ui/patch.ts";

test("every Chinese text of the page has the placeholders of its English one", () => {
  const placeholders = (text) => new Set(text.match(/\{\w+\}/g));
  for (const [key, text] of Object.entries(english))
    assert.deepEqual(placeholders(chinese[key]), placeholders(text), key);
});

test("in both views, the rows and gaps account for every line of both files, in order", () => {
  const text = fc.constantFrom("a", "ab", "b", "", "-- a/x", "++ b/x", "@@ -1 +1 @@");
  const edits = fc.array(fc.tuple(fc.constantFrom(..."        +-"), text), { maxLength: 150, size: "max" });
  const property = fc.property(edits, fc.boolean(), (edits, isSplit) => {
    const [old, now] = ["+", "-"].map((other) => edits.flatMap(([sign, text]) => (sign === other ? [] : text)));
    const [before, after] = [old, now].map((lines) => lines.map((line) => `${line}\n`).join(""));
    fc.pre(before !== after);
    const lines = linesOf(createPatch("x", before, after, "", "", { context: 3 }));
    const seen = { before: [], after: [] };
    for (const { gap, rows = [] } of partsOf(lines, endOf(lines), isSplit)) {
      if (gap) for (const side of Object.values(seen)) side.push(...now.slice(gap[0] - 1, gap[1]));
      for (const row of rows)
        for (const [side, line] of Object.entries({ before: row[0], after: row.at(-1) }))
          if (line?.[side]) assert.equal(seen[side].push(line.text), line[side]);
    }
    assert.deepEqual(seen, { before: old, after: now });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a replaced line is paired with the one most like it", () => {
  const [removed] = linesOf("@@ -1 +1,2 @@\n-wait(3000);\n+check(key);\n+wait(5000);\n");
  assert.equal(removed.twin.text, "wait(5000);");
});
