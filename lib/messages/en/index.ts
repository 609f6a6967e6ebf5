import * as attempts from "./attempts.ts";
import * as core from "./core.ts";
import * as dispatch from "./dispatch.ts";
import * as doctor from "./doctor.ts";
import * as environment from "./environment.ts";
import * as goal from "./goal.ts";
import * as hooks from "./hooks.ts";
import * as hosts from "./hosts.ts";
import * as landing from "./landing.ts";
import * as plans from "./plans.ts";
import * as remote from "./remote.ts";
import * as repository from "./repository.ts";
import * as roles from "./roles.ts";
import * as setup from "./setup.ts";
import * as steering from "./steering.ts";
import * as ui from "./ui.ts";
import * as verify from "./verify.ts";
import * as views from "./views.ts";
import * as workflow from "./workflow.ts";

/** The everyday commands need only the first three. */
export const areas = [
  core,
  attempts,
  ui,
  dispatch,
  doctor,
  environment,
  goal,
  hooks,
  hosts,
  landing,
  plans,
  remote,
  repository,
  roles,
  setup,
  steering,
  verify,
  views,
  workflow,
];
