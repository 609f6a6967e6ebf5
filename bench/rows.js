// A row is [work, time, measure, target, met].
export const ms = (value) =>
  value >= 10_000 ? `${(value / 1000).toFixed(1)} s` : `${value.toFixed(value < 20 ? 1 : 0)} ms`;

export const atMost = (name, time, value, unit, limit) => [
  name,
  ms(time),
  `${value.toFixed(2)} ${unit}`,
  `at most ${limit}`,
  value <= limit,
];

export const starts = (name, time, node, limit) => atMost(name, time, time / node, "Node starts", limit);

/** The time shown is the rival's. */
export const faster = (name, time, rival, least) => [
  name,
  ms(rival),
  `team is ${(rival / time).toFixed(1)} times faster`,
  `at least ${least}`,
  rival / time >= least,
];
