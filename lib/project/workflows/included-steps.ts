interface Steps {
  steps: ReadonlyMap<string, { includes?: string[] }>;
}

/** A step's name after those of the steps that it includes, each once. */
export function stepsWithin(workflow: Steps, name: string, seen = new Set<string>()): string[] {
  if (seen.has(name)) return [];
  seen.add(name);
  return [...(workflow.steps.get(name)?.includes ?? []).flatMap((each) => stepsWithin(workflow, each, seen)), name];
}
