import * as core from "./core.ts";
import * as doctor from "./doctor.ts";
import * as hooks from "./hooks.ts";
import * as hosts from "./hosts.ts";
import * as plans from "./plans.ts";
import * as roles from "./roles.ts";
import * as setup from "./setup.ts";
import * as shared from "./shared.ts";
import * as ui from "./ui.ts";
import * as verify from "./verify.ts";
import * as workflow from "./workflow.ts";

export const errors = {
  ...core.errors,
  ...doctor.errors,
  ...plans.errors,
  ...verify.errors,
  ...hooks.errors,
  ...hosts.errors,
  ...setup.errors,
  ...roles.errors,
  ...workflow.errors,
  ...shared.errors,
  ...ui.errors,
} as const;
export const phrases = {
  ...core.phrases,
  ...doctor.phrases,
  ...plans.phrases,
  ...verify.phrases,
  ...hooks.phrases,
  ...hosts.phrases,
  ...setup.phrases,
  ...roles.phrases,
  ...workflow.phrases,
  ...shared.phrases,
  ...ui.phrases,
} as const;
