export { isUnderWorkflow } from "../protocol/attempts.ts";
