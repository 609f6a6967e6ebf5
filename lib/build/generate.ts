import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { compile, type JSONSchema } from "json-schema-to-typescript";

const OUT = "lib/generated";
const SUFFIX = ".schema.json";

type Schema = JSONSchema & { $id: string; title: string; $defs?: Record<string, JSONSchema> };

/** Turns schemas/ into TypeScript types and precompiled validators, one module a schema. */
export async function generate(): Promise<void> {
  const schemas: Schema[] = readdirSync("schemas")
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => JSON.parse(readFileSync(`schemas/${file}`, "utf8")));
  rmSync(OUT, { recursive: true, force: true });
  mkdirSync(OUT, { recursive: true });
  writeFileSync(`${OUT}/types.ts`, await typesOf(schemas));
  writeValidators(schemas);
}

function writeValidators(schemas: Schema[]): void {
  const ajv = new Ajv({
    schemas,
    allErrors: true,
    allowUnionTypes: true,
    discriminator: true,
    inlineRefs: false,
    // Lengths in UTF-16 units need no runtime helper.
    unicode: false,
    logger: false,
    code: { source: true, esm: true },
  });
  for (const { $id, title } of schemas) {
    const name = $id.slice(0, -SUFFIX.length);
    const outline = JSON.stringify(outlineOf(schemas, $id, { $ref: $id }));
    const code = standalone.default(ajv, { validate: $id });
    writeFileSync(`${OUT}/${name}.js`, `${code}\nexport const schema = { validate, outline: ${outline} };\n`);
    writeFileSync(
      `${OUT}/${name}.d.ts`,
      `import type { Schema } from "../project/validation.ts";
import type { ${title} } from "./types.ts";
export const schema: Schema<${title}>;
`,
    );
  }
}

/** A schema with every reference replaced by what it names. */
function outlineOf(schemas: Schema[], file: string, node: unknown): unknown {
  if (Array.isArray(node)) return node.map((item) => outlineOf(schemas, file, item));
  if (typeof node !== "object" || node === null) return node;
  const { $ref, $id, $schema, $defs, ...own } = node as Schema;
  const inlined = Object.fromEntries(Object.entries(own).map(([key, value]) => [key, outlineOf(schemas, file, value)]));
  if (!$ref) return inlined;
  const [id, name] = $ref.split("#/$defs/");
  const target = schemas.find((schema) => schema.$id === (id || file)) as Schema;
  return { ...(outlineOf(schemas, target.$id, name ? target.$defs?.[name] : target) as object), ...inlined };
}

/** All schemas are compiled as one document, so that a shared definition becomes one type. */
function typesOf(schemas: Schema[]): Promise<string> {
  const titles = new Map(schemas.map((schema) => [schema.$id, schema.title]));
  const definitions: Record<string, JSONSchema> = {};
  for (const { $id, $schema, $defs, title, ...root } of schemas) {
    Object.assign(definitions, $defs, { [title]: root });
  }
  const local = JSON.parse(JSON.stringify(definitions), (_key, value) => {
    if (typeof value?.$ref !== "string") return value;
    return { $ref: `#/definitions/${titles.get(value.$ref) ?? value.$ref.split("/").pop()}` };
  });
  return compile({ type: "object", additionalProperties: false, definitions: local }, "Schemas", {
    bannerComment: "// Generated from schemas/. Do not edit.",
    unreachableDefinitions: true,
    ignoreMinAndMaxItems: true,
    format: false,
  });
}
