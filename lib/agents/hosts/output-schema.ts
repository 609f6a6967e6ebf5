import { isRecord, type Outline } from "../../project/validation.ts";

type Outlined = Outline & { required?: string[] };

const isMap = (outline: Outline): outline is Outline & { additionalProperties: Outline } =>
  typeof outline.additionalProperties === "object";

function mapValues<From, To>(record: Record<string, From>, change: (value: From, key: string) => To) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/** An object's outline with some properties added or, given as undefined, left out. */
export function withProperties(outline: Outline, changes: Record<string, Outline | undefined>): Outline {
  const entries = Object.entries({ ...outline.properties, ...changes });
  return {
    ...outline,
    properties: Object.fromEntries(entries.filter((entry): entry is [string, Outline] => !!entry[1])),
  };
}

/**
 * One of our schemas in the keywords that model APIs accept. What is left out, we check ourselves.
 * OpenAI's `strict` form has no optional property and no map, so those become nullable and a list of pairs.
 */
export function hostSchema(outline: Outlined, strict = false): object {
  const { description, enum: choices, type = "string", items, properties = {}, required = [] } = outline;
  if (Array.isArray(type)) return { description, anyOf: type.map((each) => ({ type: each })) };
  if (items) return { type, description, items: hostSchema(items, strict) };
  if (type !== "object") return { type, description, enum: choices };
  if (isMap(outline)) {
    const pair = { type, properties: { name: {}, value: outline.additionalProperties }, required: ["name", "value"] };
    return strict
      ? hostSchema({ type: "array", description, items: pair }, strict)
      : { type, description, additionalProperties: hostSchema(outline.additionalProperties) };
  }
  return {
    type,
    description,
    properties: mapValues(properties, (property, key) =>
      strict && !required.includes(key)
        ? { anyOf: [hostSchema(property, strict), { type: "null" }] }
        : hostSchema(property, strict),
    ),
    required: strict ? Object.keys(properties) : required,
    additionalProperties: false,
  };
}

/** Turns an answer in the strict form back. What does not fit is kept, for validation to name. */
export function fromStrict(value: unknown, outline: Outline | undefined): unknown {
  if (!outline) return value;
  if (isRecord(value)) {
    const given = Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null));
    return mapValues(given, (item, key) => fromStrict(item, outline.properties?.[key]));
  }
  if (!Array.isArray(value)) return value;
  return isMap(outline) && value.every((pair) => typeof pair?.name === "string")
    ? Object.fromEntries(value.map((pair) => [pair.name, fromStrict(pair.value, outline.additionalProperties)]))
    : value.map((item) => fromStrict(item, outline.items));
}
