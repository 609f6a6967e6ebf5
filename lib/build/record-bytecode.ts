// Loaded before each command of the rehearsal. When the command ends, it saves the functions that V8 has compiled.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { ScriptOptions } from "node:vm";
import { rehearsedFolder } from "../cli/bytecode.ts";

const vm = process.getBuiltinModule("node:vm");

vm.Script = class extends vm.Script {
  constructor(source: string, options?: ScriptOptions | string) {
    super(source, options);
    const { filename = "" } = options as ScriptOptions;
    const folder = rehearsedFolder(dirname(filename), process.argv[2]);
    process.setMaxListeners(0).on("exit", () => {
      mkdirSync(folder, { recursive: true });
      writeFileSync(`${folder}/${basename(filename)}`, this.createCachedData());
    });
  }
};
