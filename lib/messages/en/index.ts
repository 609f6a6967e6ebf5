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

export const areas = [core, doctor, hooks, hosts, plans, roles, setup, shared, ui, verify, workflow];
