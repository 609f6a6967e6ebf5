import { say } from "../messages/catalogue.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { suggestion } from "../protocol/suggest.ts";

/** A JSON Schema with its references inlined. */
export interface Outline {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  pattern?: string;
  items?: Outline;
  properties?: Record<string, Outline>;
  additionalProperties?: Outline | boolean;
}

/** The part of ajv's error that is used here. Its own type would make ajv a dependency of the library's users. */
interface ErrorObject {
  keyword: string;
  instancePath: string;
  schemaPath: string;
  message?: string;
  params: { additionalProperty: string; missingProperty: string; allowedValues: unknown[]; pattern: string };
}

/** What the build makes of each file in schemas/. */
export interface Schema<Value> {
  validate: ((value: unknown) => value is Value) & { errors?: ErrorObject[] | null };
  outline: Outline;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function childOf(outline: Outline | undefined, key: string | number): Outline | undefined {
  if (outline?.items) return outline.items;
  if (outline?.properties && Object.hasOwn(outline.properties, key)) return outline.properties[key];
  return typeof outline?.additionalProperties === "object" ? outline.additionalProperties : undefined;
}

/** Lists of paths or names. A comma in any other list's item belongs to a sentence or a command. */
const NAME_LISTS = new Set(
  `needs reviews advises inputs outputs write changed paths scope shared files traits among if unless includes owners
  returnsTo calls discussion after before followedBy advisers group optional`.split(/\s+/),
);

/** `src/**, lib/**` without brackets is one string to YAML. A comma in `{a,b}` divides nothing. */
function itemsIn(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const sign of text) {
    if (sign === "{") depth++;
    else if (sign === "}" && depth > 0) depth--;
    if (depth === 0 && ",，、\n".includes(sign)) items.push("");
    else items[items.length - 1] += sign;
  }
  const filled = items.filter((item) => item.trim());
  return filled.length > 0 ? filled : [""];
}

function tidyKey(outline: Outline, key: string, value: unknown): unknown {
  const isList = typeof value === "string" && NAME_LISTS.has(key) && outline.properties?.[key]?.type === "array";
  return tidy(isList ? itemsIn(value) : value, childOf(outline, key));
}

/** Reads a value as its writer plainly meant it: any letter case, stray blanks, one item for a list, an empty key. */
export function tidy(value: unknown, outline: Outline | undefined): unknown {
  if (!outline || value === null) return value;
  if (outline.type === "array")
    return (Array.isArray(value) ? value : [value]).map((item) => tidy(item, outline.items));
  if (isRecord(value)) {
    const entries = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, tidyKey(outline, key, item)]));
  }
  if (typeof value === "object") return value;
  const text = String(value).trim();
  if (outline.enum) return outline.enum.find((choice) => choice === text.toLowerCase()) ?? value;
  if (outline.type === "string") return outline.pattern ? text : String(value);
  if (outline.type === "boolean" && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  if (outline.type === "number" && /^\d+(\.\d+)?$/.test(text)) return Number(text);
  return outline.type === "integer" && /^\d+$/.test(text) ? Number(text) : value;
}

/** Every way in which a value misses its schema. */
export function schemaProblems({ validate, outline }: Schema<unknown>, value: unknown): Problem[] {
  if (validate(value)) return [];
  if (value === null) return [{ ...problem("EMPTY_VALUE", { where: say("file.whole") }), at: [] }];
  const errors = validate.errors ?? [];
  // One message for a value that fits none of several forms.
  const isBranch = (error: ErrorObject): boolean => /\/(anyOf|oneOf)\/\d+\//.test(error.schemaPath);
  return errors.filter((error) => !isBranch(error)).map((error) => explain(error, outline));
}

function explain({ keyword, params, instancePath, message = "" }: ErrorObject, root: Outline): Problem {
  const at = instancePath
    .split("/")
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll("~1", "/").replaceAll("~0", "~")));
  const outline = at.reduce<Outline | undefined>(childOf, root);
  const where =
    at
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
      .join("")
      .replace(/^\./, "") || say("file.whole");
  switch (keyword) {
    case "additionalProperties": {
      const key: string = params.additionalProperty;
      return {
        ...problem("UNKNOWN_KEY", { key, hint: suggestion(key, Object.keys(outline?.properties ?? {})) }),
        at: [...at, key],
      };
    }
    case "required":
      return { ...problem("KEY_MISSING", { where, key: params.missingProperty }), at };
    case "enum":
      return { ...problem("NOT_A_CHOICE", { where, choices: params.allowedValues.map(String) }), at };
    case "pattern":
      return {
        ...(params.pattern === "\\S"
          ? problem("EMPTY_VALUE", { where })
          : problem("BAD_FORM", { where, form: outline?.description ?? params.pattern })),
        at,
      };
    default:
      return { ...problem("BAD_VALUE", { where, message }), at };
  }
}
