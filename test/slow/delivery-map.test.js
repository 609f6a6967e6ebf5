// The delivery template against the team's call map: who owns a command, whom it may call, and who works at once.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { compileRun, mayOverlap, planProblems, shapeOf } from "team-orchestrator/protocol";
import { parse } from "yaml";
import { PACKAGE } from "../support/sandbox.js";
import { runFile, templated } from "../support/workflow.js";

const words = (text) => text.split(/\s+/).filter(Boolean);
const [TL, PM, PJM, ARCH, UX] = words("tech-lead product-manager project-manager architect ui-ux-designer");
const [FE, BE, QA, OPS] = words("frontend-engineer backend-engineer qa-engineer devops-engineer");
const LANGUAGE_REVIEWERS = words("python-reviewer typescript-reviewer");
const RESOLVERS = [
  ...words("java go rust kotlin pytorch").map((name) => `${name}-build-resolver`),
  ...LANGUAGE_REVIEWERS,
];

// The PyTorch resolver and the Python reviewer write the same files, and so take turns.
const SEPARATE = RESOLVERS.filter((role) => role !== "pytorch-build-resolver");

const HANDOFF_PATHS = {
  [TL]: [PM, PJM, ARCH, UX, FE, BE, QA, OPS],
  [PM]: [TL, ARCH, PJM],
  [PJM]: [TL, PM],
  [ARCH]: [FE, BE, QA, TL],
  [UX]: [FE, QA, TL],
  [FE]: [QA, TL],
  [BE]: [QA, OPS, TL],
  [QA]: [TL, OPS, BE, FE],
  [OPS]: [TL, ARCH],
};

// Command, the roles that own it, whom they may call, and what they write.
const MAIN_CHAIN = [
  ["team-intake", [TL], ["planner", UX], ["prd.md"]],
  ["team-plan", [TL], ["planner", ARCH, UX, PJM], ["delivery-plan.md"]],
  ["handoff", [TL], [], []],
  [
    "team-execute",
    [BE, FE],
    ["planner", "build-error-resolver", ...LANGUAGE_REVIEWERS, "loop-operator"],
    ["execute-log.md"],
  ],
  ["team-review", [QA], ["code-reviewer", "security-reviewer", ...LANGUAGE_REVIEWERS, "tdd-guide"], ["test-plan.md"]],
  ["team-release", [OPS], ["chief-of-staff", "harness-optimizer"], ["release-plan.md"]],
];

// Command, its specialists, the commands that its conclusions return to, and the role that takes them up.
const SPECIALIST_COMMANDS = [
  ["plan", ["planner"], ["team-plan", "handoff"], TL],
  ["tdd", ["tdd-guide"], ["team-execute", "team-review"], QA],
  ["code-review", ["code-reviewer"], ["team-review", "handoff"], QA],
  ["build-fix", ["build-error-resolver", ...RESOLVERS], ["team-execute"], BE],
  ["verify", ["loop-operator", "tdd-guide"], ["team-review", "team-execute"], QA],
  ["multi-frontend", ["planner"], ["team-execute"], FE],
  ["multi-backend", ["planner"], ["team-execute"], BE],
  ["harness-audit", ["harness-optimizer"], undefined, TL],
];

// Trait, base group, and the roles that may be added.
const GROUPS = [
  ["unclear-scope", [PM, PJM, TL], [ARCH]],
  ["architecture", [ARCH, BE, PJM, TL], [FE]],
  ["ui", [PM, UX, FE, TL], [ARCH, BE]],
  ["full-stack", [ARCH, FE, BE, PJM, TL], [UX, OPS]],
];

// Scenario, its command, the prefix and roles of the tasks that run at once, and their aggregator.
const PARALLEL = [
  [
    "requirement challenge",
    `deliver Go --trait unclear-scope --with ${ARCH} --part backend:a=a`,
    "challenge",
    [PM, PJM, ARCH, TL],
    TL,
  ],
  ["four-way design", `deliver Go --trait full-stack --with ${UX}`, "design", [ARCH, UX, FE, BE], TL],
  ["several services", "multi-backend --part backend:a=a/** --part backend:b=b/**", "backend", [BE, BE], TL],
  ["several pages", "multi-frontend --part frontend:a=a/** --part frontend:b=b/**", "frontend", [FE, FE], TL],
  ["build fixes", `build-fix --with ${SEPARATE}`, "fix", SEPARATE, "build-error-resolver"],
];

const sameSet = (actual, expected) => assert.deepEqual([...actual].sort(), [...expected].sort());
const rolesOf = (tasks) => tasks.map(({ role }) => role);

test("the delivery template holds every row of the call map", async (t) => {
  const repo = templated(t, "delivery");
  const { run } = repo.team("do", "team-intake", "Add a checkout", "--trait", "full-stack", "--no-agents");
  for (const step of ["team-plan", "handoff"]) repo.team("do", step, "--no-agents");
  const { workflow } = JSON.parse(runFile(repo, run, "run.json"));
  const roles = repo.team("roles").roles.map((role) => ({ ...role, ref: role.name }));
  const planOf = (line) => repo.team("do", ...words(line), "--print");
  const whole = planOf("deliver Go --trait full-stack");

  /** Of all roles, those that the rules let a task call. */
  const callable = (plan, caller) =>
    roles
      .map(({ name }) => name)
      .filter((role) => {
        const tasks = plan.tasks.map((task) =>
          task === caller ? { ...task, needs: [...(task.needs ?? []), "X"] } : task,
        );
        const adviser = { id: "X", role, goal: "Advise", advises: [caller.id] };
        return !planProblems({ tasks: [...tasks, adviser] }, roles, workflow).some(
          ({ code }) => code === "CALL_NOT_ALLOWED",
        );
      });
  const ownersIn = (plan, step) => plan.tasks.filter((task) => task.step === step && !task.advises);

  await t.test("it has the nine roles with their handoff paths, and every specialist", () => {
    for (const [role, receivers] of Object.entries(HANDOFF_PATHS)) sameSet(workflow.receivers[role], receivers);
    const called = new Set([...MAIN_CHAIN.flatMap((row) => row[2]), ...SPECIALIST_COMMANDS.flatMap((row) => row[1])]);
    sameSet(
      workflow.rules.advisers,
      [...called].filter((role) => !HANDOFF_PATHS[role]),
    );
    sameSet(
      roles.map(({ name }) => name),
      [...Object.keys(HANDOFF_PATHS), ...workflow.rules.advisers],
    );
  });

  for (const [step, owners, calls, outputs] of MAIN_CHAIN) {
    await t.test(`/${step}`, () => {
      for (const owner of owners) {
        const task = ownersIn(whole, step).findLast(({ role }) => role === owner);
        assert.deepEqual(
          (task.outputs ?? []).map((path) => basename(path)),
          outputs,
        );
        sameSet(callable(whole, task), calls);
      }
    });
  }

  for (const [step, specialists, returnsTo, owner] of SPECIALIST_COMMANDS) {
    await t.test(`/${step}`, () => {
      const plan = planOf(step === "build-fix" ? `${step} --with ${RESOLVERS}` : step);
      const [task] = ownersIn(plan, step);
      assert.equal(task.role, owner);
      sameSet(rolesOf(plan.tasks.filter((each) => each.step === step && each.advises)), specialists);
      sameSet(callable(plan, task), specialists);
      assert.deepEqual(workflow.steps[step].returnsTo, returnsTo);
      assert.deepEqual(
        planProblems(plan, roles, workflow).filter(({ code }) => code !== "CLASS_WRITES"),
        [],
      );
    });
  }

  for (const [trait, base, optional] of GROUPS) {
    await t.test(`the group for ${trait}`, () => {
      const groupOf = (more) =>
        rolesOf(
          planOf(`deliver Go --trait ${trait} --part backend:a=a ${more}`).tasks.filter((task) => task.challenges),
        );
      sameSet(groupOf(""), base);
      sameSet(groupOf(`--with ${optional}`), [...base, ...optional]);
      const { codes } = repo.refused("BAD_CHOICE", ...words(`do deliver Go --trait ${trait} --with ${QA}`));
      assert.ok(codes.includes("ROLE_NOT_INVITED"));
    });
  }

  for (const [scenario, line, prefix, members, aggregator] of PARALLEL) {
    await t.test(`in parallel: ${scenario}`, () => {
      const graph = compileRun({}, planOf(line));
      const tasks = graph.order.filter(({ id }) => id.startsWith(`TASK-${prefix}-`) && id !== "TASK-fix-build");
      sameSet(rolesOf(tasks), members);
      const shapesOf = (task) => [...task.outputs, ...task.write].filter((path) => path[0] !== "!").map(shapeOf);
      for (const task of tasks) {
        assert.deepEqual(task.needs, tasks[0].needs);
        const others = tasks.filter((other) => other !== task).flatMap(shapesOf);
        assert.ok(!shapesOf(task).some((shape) => others.some((other) => mayOverlap(shape, other))));
      }
      assert.ok(
        graph.order.some(({ role, needs }) => role === aggregator && tasks.every(({ id }) => needs.includes(id))),
      );
    });
  }

  await t.test("options that would be dropped, or that would have two agents write one file, are refused", () => {
    const codesOf = (line) => repo.refused("BAD_CHOICE", "do", ...words(line)).codes;
    assert.deepEqual(codesOf("multi-backend --part backend:a=src/** --part backend:b=src/b/**"), ["PARTS_OVERLAP"]);
    assert.deepEqual(codesOf("multi-backend --part backend:a"), ["PART_PATHS_MISSING"]);
    assert.deepEqual(codesOf("multi-backend --part api=src --trait fullstack"), ["TRAIT_UNKNOWN", "PART_FORM"]);
    assert.deepEqual(codesOf("team-execute --with security-reviewer"), ["ROLE_NOT_INVITED"]);
  });
});

test("no role, phase, command or document of the delivery team is named under lib/", () => {
  const namesIn = (folder) =>
    readdirSync(join(PACKAGE, "templates/delivery", folder)).map((file) => file.split(".")[0]);
  const { rules } = parse(readFileSync(join(PACKAGE, "templates/delivery/workflow.yaml"), "utf8"));
  // The engine has these words of its own: a class of role, an event, and two commands.
  const common = ["planner", "handoff", "plan", "verify", "deliver"];
  const phases = ["intake", "requirement-challenge", "design-review", "handoff-ready", "closeout", "no-go"];
  const names = [...namesIn("roles"), ...namesIn("steps"), ...Object.keys(rules.documents), ...phases]
    .filter((name) => !common.includes(name))
    .map((name) => (name.startsWith("team-") ? name : name.replaceAll("-", "[-_ ]?")));
  const pattern = new RegExp(`\\b(${names.join("|")})\\b`, "i");
  const files = readdirSync(join(PACKAGE, "lib"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  assert.ok(files.length > 100);
  const found = files
    .map(({ parentPath, name }) => join(parentPath, name))
    .flatMap(
      (path) =>
        pattern
          .exec(readFileSync(path, "utf8"))
          ?.slice(0, 1)
          .map((name) => `${path}: ${name}`) ?? [],
    );
  assert.deepEqual(found, []);
});
