import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build, type CodeSplittingGroup, type InputOptions, type RolldownOutput } from "rolldown";
import manifest from "../../package.json" with { type: "json" };
import { writeBytecode } from "./bytecode.ts";
import { generate } from "./generate.ts";
import { lazyMessages } from "./lazy-messages.ts";
import { thirdPartyNotices } from "./notices.ts";
import { rehearse } from "./rehearsal.ts";

const common: InputOptions = {
  platform: "node",
  // ws works without its two native helpers.
  external: [...Object.keys(manifest.dependencies), "bufferutil", "utf-8-validate"],
  plugins: [
    {
      // gray-matter only splits. Its parsers would cost every reader of roles a YAML library, and one of them calls eval.
      name: "gray-matter-without-parsers",
      load: { filter: { id: /gray-matter[\\/]lib[\\/]engines\.js$/ }, handler: () => "module.exports = {};" },
    },
  ],
  // What the command line loads lazily, the library's index exports anyway.
  checks: { ineffectiveDynamicImport: false, pluginTimings: false },
};

/** Each file in lib/cli/commands is one command, loaded only when it is called. */
function writeCommandTable(): void {
  const rows = readdirSync("lib/cli/commands").map(
    (file) => `  ["${file.replace(/\.ts$/, "")}", () => import("../cli/commands/${file}")],\n`,
  );
  writeFileSync(
    "lib/generated/commands.ts",
    `import type { Command } from "../cli/command.ts";
export const version = "${manifest.version}";
export const commands = new Map<string, () => Promise<{ command: Command }>>([\n${rows.join("")}]);
`,
  );
}

/** Agents call these all the time, in this order of frequency. */
const HOT_COMMANDS = [["status", "next"], ["claim"], ["finish"]];

/** One chunk for what each group of hot commands adds, since every file that is loaded has a fixed cost. */
function hotPath(): CodeSplittingGroup {
  let chunkOf: Map<string, string> | undefined;
  return {
    includeDependenciesRecursively: false,
    name(id, context) {
      chunkOf ??= hotChunks((module) => context.getModuleInfo(module)?.importedIds ?? []);
      return chunkOf.get(id);
    },
  };
}

function hotChunks(importsOf: (id: string) => string[]): Map<string, string> {
  const chunkOf = new Map<string, string>();
  const assign = (id: string, chunk: string): void => {
    if (chunkOf.has(id)) return;
    chunkOf.set(id, chunk);
    for (const imported of importsOf(id)) assign(imported, chunk);
  };
  for (const imported of importsOf(resolve("lib/cli/main.ts"))) assign(imported, "base");
  for (const names of HOT_COMMANDS)
    for (const name of names) assign(resolve(`lib/cli/commands/${name}.ts`), `hot-${names[0]}`);
  return chunkOf;
}

/** CommonJS, because Node's ES module loader slows every start. */
async function buildCli(): Promise<RolldownOutput> {
  const output = {
    dir: "dist/cli",
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    dynamicImportInCjs: false,
    // ASCII is read without decoding, into half the memory. Functions keep their names for stack traces.
    minify: { mangle: { toplevel: false, keepNames: true }, codegen: { asciiOnly: true } },
    comments: false,
  } as const;
  const chunks = await build({
    ...common,
    plugins: [common.plugins, lazyMessages()],
    input: "lib/cli/main.ts",
    preserveEntrySignatures: false,
    output: { ...output, codeSplitting: { groups: [hotPath()] } },
  });
  await build({ ...common, input: { team: "lib/cli/launch.ts" }, output });
  return chunks;
}

function buildLibrary(): Promise<RolldownOutput> {
  return build({
    ...common,
    input: { index: "lib/index.ts", protocol: "lib/protocol/index.ts", ui: "lib/ui/index.ts" },
    output: { dir: "dist/library", format: "esm", minify: { mangle: false } },
  });
}

/** One script for a browser, which lib/ui/html-document.ts puts inside its page. */
function buildPage(name: string): Promise<RolldownOutput> {
  return build({
    checks: common.checks,
    platform: "browser",
    input: `lib/ui/page/${name}.tsx`,
    tsconfig: "lib/ui/page/tsconfig.json",
    output: { file: `dist/page/${name}.js`, format: "iife", codeSplitting: false, minify: true },
  });
}

function writeStyles(): void {
  const sheets = readdirSync("lib/ui/styles").sort();
  const text = sheets.map((file) => readFileSync(`lib/ui/styles/${file}`, "utf8")).join("");
  mkdirSync("dist/page", { recursive: true });
  writeFileSync("dist/page/page.css", text.replace(/\s+/g, " "));
}

rmSync("dist", { recursive: true, force: true });
await generate();
writeCommandTable();
writeStyles();
const bundles = await Promise.all([buildCli(), buildLibrary(), buildPage("dashboard"), buildPage("panel")]);
// First, or each command would start from the whole bytecode, and save all of it again.
await rehearse().catch((error) => process.emitWarning(`Everyday commands will start a little slower. ${error}`));
writeBytecode("dist/cli", bundles[0]);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices(bundles));
