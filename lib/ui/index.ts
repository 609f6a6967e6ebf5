// `team-orchestrator/ui`. It is apart from the main entry, so that other programs do not load a server and a layout engine.
export { htmlReport } from "./html-report.ts";
export { type Dashboard, serveDashboard } from "./server.ts";
export { svgOf } from "./svg.ts";
