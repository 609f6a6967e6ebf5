// The pool with real tools, which write absolute paths and trust file times.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository, work } from "../support/sandbox.js";
import { C_TOOLS, lend, python, rustupEnvironment } from "./support/toolchains.js";

const compiledBy = (output) => Array.from(output.matchAll(/Compiling (\w+)/g), ([, name]) => name).sort();

test("Cargo compiles a dependency once, and the project's own crates in every worktree", (t) => {
  const manifest = (name, more = "") => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;
  const main = 'fn main() { print!("{} {} {} {}", plain::word(), included::word(), placed::word(), local::word()); }';
  const word = (text) => `pub fn word() -> String { ${text} }`;
  const generator = `fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/text.rs", r#"const TEXT: &str = "generated";"#).unwrap(); }`;
  const repo = repository(t, { ".gitignore": "/target\n" });
  lend(repo, "cargo", "rustc", ...C_TOOLS);
  Object.assign(repo.env, rustupEnvironment());
  const library = repo.at("../library").write({
    "plain/Cargo.toml": manifest("plain"),
    "plain/src/lib.rs": word('"plain".into()'),
    // Both use a file that their build script wrote. The second reads it again as it runs.
    ...Object.fromEntries(
      Object.entries({
        included: "TEXT.into()",
        placed: 'std::fs::read_to_string(concat!(env!("OUT_DIR"), "/text.rs")).unwrap()[20..29].into()',
      }).flatMap(([name, text]) => [
        [`${name}/Cargo.toml`, manifest(name)],
        [`${name}/build.rs`, generator],
        [`${name}/src/lib.rs`, `include!(concat!(env!("OUT_DIR"), "/text.rs"));\n${word(text)}`],
      ]),
    ),
  });
  library.sh("git init -q && git add . && git commit -qm crates");
  const fromGit = ["plain", "included", "placed"]
    .map((name) => `${name} = { git = "file://${library.root}" }\n`)
    .join("");
  repo.commit({
    "Cargo.toml": manifest("app", `[dependencies]\n${fromGit}local = { path = "local" }\n`),
    "src/main.rs": main,
    "local/Cargo.toml": manifest("local"),
    "local/src/lib.rs": word('"old".into()'),
  });
  repo.sh("cargo generate-lockfile && git add Cargo.lock && git commit -qm lock");
  repo.team("init");
  repo.configure({ checks: ["cargo run"] });
  repo.exec("team", ["doctor"]);

  repo.start([work("a")]);
  const agent = repo.claim("TASK-a").write({ "local/src/lib.rs": word('"new".into()') });
  const { stdout, stderr } = agent.exec("sh", ["-c", "touch -t 200001010000 local/src/lib.rs; cargo run"]);
  assert.equal(stdout, "plain generated generated new", stderr);
  assert.deepEqual(compiledBy(stderr), ["app", "local", "placed"]);
  const compiled = agent.sh("ls target/debug/deps/libplain-*.rlib");
  const untouched = agent.sh("ls -i target/debug/deps/libincluded-*.rlib");
  agent.write({ [compiled]: "damaged" }).team("release");
  assert.ok(!agent.has("target/debug"));

  const next = repo.claim("TASK-a");
  assert.equal(next.sh("ls -i target/debug/deps/libincluded-*.rlib"), untouched, "it was moved, and not copied");
  const again = next.exec("sh", ["-c", "touch -t 200001010000 local/src/lib.rs; cargo run"]);
  assert.equal(again.stdout, "plain generated generated old", again.stderr);
  assert.deepEqual(compiledBy(again.stderr), ["app", "local", "placed"]);
});

test("a warm Python environment runs the code of the worktree that it is in", (t) => {
  const repo = repository(t, {
    "pyproject.toml":
      '[build-system]\nrequires = ["setuptools"]\n[project]\nname = "words"\nversion = "1"\nscripts = { say = "words:say" }\n',
    "words/__init__.py": 'def say(): print("old")\n',
  });
  lend(repo, python().replace(/python[\d.]*$/, "python3"));
  Object.assign(repo.env, { PIP_NO_INDEX: "1", PIP_NO_BUILD_ISOLATION: "0", PIP_LOG: repo.path("../pip.log") });
  repo.team("init");
  repo.start(["a", "b", "c"].map((name) => work(name, { needs: name === "c" ? ["TASK-a", "TASK-b"] : [] })));
  const first = repo.claim("TASK-a");
  const log = repo.read("../pip.log");
  assert.equal(first.sh(".venv/bin/say"), "old");
  const copied = repo.claim("TASK-b").write({ "words/__init__.py": 'def say(): print("two")\n' });
  assert.equal(copied.sh(".venv/bin/say"), "two");

  first.sh("echo 'raise SystemExit(9)' > $(echo .venv/lib/*/site-packages)/sitecustomize.py");
  first.team("release");
  const moved = repo.claim("TASK-a").write({ "words/__init__.py": 'def say(): print("new")\n' });
  assert.deepEqual([moved.sh(".venv/bin/say"), repo.read("../pip.log")], ["new", log]);
});
