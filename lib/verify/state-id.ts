import { createHash } from "node:crypto";
import { type RunState, serializeState } from "../protocol/state.ts";

const ROWS_IN_BLOCK = 32;
const BETWEEN = ",\n    ";
const OPENING = Buffer.from("[\n    ");
const SEPARATOR = Buffer.from(BETWEEN);
const CLOSING = Buffer.from("\n  ]");

/** Encoded rows, by the first of them. States share the records that an event leaves alone. */
const blocks = new WeakMap<object, { rows: object[]; bytes: Buffer }>();

function encodeRows(records: Map<string, object>): Buffer[] {
  const all = [...records.values()];
  const parts: Buffer[] = [];
  for (let start = 0; start < all.length; start += ROWS_IN_BLOCK) {
    const rows = all.slice(start, start + ROWS_IN_BLOCK);
    let block = blocks.get(rows[0] as object);
    if (block?.rows.length !== rows.length || block.rows.some((row, index) => row !== rows[index])) {
      block = { rows, bytes: Buffer.from(rows.map((row) => JSON.stringify(row)).join(BETWEEN)) };
      blocks.set(rows[0] as object, block);
    }
    parts.push(start === 0 ? OPENING : SEPARATOR, block.bytes);
  }
  return parts.length > 0 ? [...parts, CLOSING] : [Buffer.from("[]")];
}

/** A state without its rows, which is cheap to serialise. */
export function withoutRows(state: RunState): RunState {
  return { ...state, tasks: new Map(), files: new Map() };
}

/** The object id of `serializeState(state)`. Building that text anew at each event would be half of a long replay. */
export function stateId(state: RunState, algorithm: string): string {
  const frame = serializeState(withoutRows(state));
  const [, head = "", middle = "", tail = ""] = /^(.*)\[\](.*)\[\](.*)$/s.exec(frame) ?? [];
  const parts = [
    Buffer.from(head),
    ...encodeRows(state.tasks),
    Buffer.from(middle),
    ...encodeRows(state.files),
    Buffer.from(tail),
  ];
  const hash = createHash(algorithm).update(`blob ${parts.reduce((size, part) => size + part.length, 0)}\0`);
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}
