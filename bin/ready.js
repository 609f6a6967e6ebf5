// Brings a checkout to a built state. Plain JavaScript, since it runs before anything is installed.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json");

// Installing runs the prepare script, which builds.
execSync(installed ? "npm run -s build" : "npm ci --include=dev", { stdio: ["ignore", process.stderr, "inherit"] });
