// Runs the tests that drive real agent hosts: `npm run test:hosts`, or `node test/hosts/run.js FILE... [NODE OPTION...]`.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const HERE = import.meta.dirname;
const NAMESPACE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

const manifest = (...folder) => JSON.parse(readFileSync(join(...folder, "package.json"), "utf8"));
const exitOf = ([program, ...args], options) => spawnSync(program, args, { stdio: "inherit", ...options }).status ?? 1;

const isInstalled = (folder) =>
  Object.entries(manifest(folder).devDependencies).every(
    ([name, version]) =>
      existsSync(join(folder, "node_modules", name)) && manifest(folder, "node_modules", name).version === version,
  );

const given = process.argv.slice(2);
const options = given.filter((word) => word.startsWith("-"));
const named = given.filter((word) => !word.startsWith("-"));
const all = readdirSync(HERE).flatMap((name) => (name.endsWith(".test.js") ? join(HERE, name) : []));

// A folder of tests may pin programs of its own. They are installed now, while there is a network.
for (const folder of new Set([HERE, ...named.map((file) => resolve(file, ".."))])) {
  if (!existsSync(join(folder, "package.json")) || isInstalled(folder)) continue;
  if (exitOf(["npm", "ci", "--include=dev"], { cwd: folder }) !== 0) process.exit(1);
}

// PATH is only where each sandbox looks for git and the shell tools; the hosts never see it.
const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, HOME: mkdtempSync(join(tmpdir(), "team-hosts-")) };
const hasNamespace = exitOf([...NAMESPACE, "true"], { env, stdio: "ignore" }) === 0;
console.log(hasNamespace ? "Network: loopback only." : "Network: not cut off, as no namespace can be made here.");
const tests = [process.execPath, "--test", "--test-concurrency=2", ...options, ...(named.length > 0 ? named : all)];
process.exitCode = exitOf(hasNamespace ? [...NAMESPACE, ...tests] : tests, { env });
rmSync(env.HOME, { recursive: true, force: true });
