export * from "../en/core.ts";
