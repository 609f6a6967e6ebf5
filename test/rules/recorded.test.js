import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { forTheRecord, say, useLanguage } from "../../lib/messages/catalogue.ts";
import { phrases } from "../../lib/messages/en/views.ts";
import { inReadersLanguage } from "../../lib/messages/recorded.ts";

const LIB = join(import.meta.dirname, "../../lib");
const KEYS = Object.keys(phrases).filter((key) => key.startsWith("recorded."));

test("why an attempt failed is recorded in English, and read in the reader's language", async (t) => {
  await useLanguage("zh");
  t.after(() => useLanguage("en"));
  const values = { code: 7, seconds: 30, count: 3 };
  assert.equal(forTheRecord("recorded.exited", values), "It exited with 7.");
  for (const key of KEYS) assert.equal(inReadersLanguage(forTheRecord(key, values)), say(key, values));
});

test("each recorded sentence is used by its key, and written nowhere but in the catalogue", () => {
  const code = readdirSync(LIB, { recursive: true })
    .filter((path) => path.endsWith(".ts") && !path.startsWith("messages"))
    .map((path) => readFileSync(join(LIB, path), "utf8"))
    .join("\n");
  const faulty = KEYS.filter((key) => !code.includes(`"${key}"`) || code.includes(phrases[key].split("{")[0]));
  assert.deepEqual(faulty, []);
});
