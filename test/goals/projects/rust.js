// A crate with a lock file. The repository also holds a second crate, which the first does not use yet.
import { C_TOOLS, lend, rustupEnvironment } from "../support/toolchains.js";
import { sh } from "../support/user.js";

export const test = "cargo test";

const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\n`;

export const files = {
  ".gitignore": "/target\n",
  "Cargo.toml": manifest("chapters"),
  "src/lib.rs": `pub fn heading(number: u32, title: &str) -> String {
    format!("{number}. {title}")
}
`,
  "tests/heading.rs": `#[test]
fn ends_with_the_title() {
    assert!(chapters::heading(3, "Storm").ends_with(". Storm"));
}
`,
  "third-party/roman/Cargo.toml": manifest("roman"),
  "third-party/roman/src/lib.rs": `pub fn numeral(number: u32) -> String {
    "I".repeat(number as usize)
}
`,
};

export async function prepare(_t, repo) {
  lend(repo, "cargo", "rustc", "rustdoc", ...C_TOOLS);
  Object.assign(repo.env, rustupEnvironment());
  await sh(repo, "cargo generate-lockfile && git add Cargo.lock && git commit -qm 'Lock the dependencies'");
}
