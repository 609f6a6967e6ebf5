import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, repository, started, work } from "../support/sandbox.js";

test("a line inside an alias is no setting", (t) => {
  const repo = repository(t);
  repo.git("config", "alias.setup", "!f() {\ncommit.gpgsign=true\nuser.name=Nobody\ncore.hookspath=/dev/null\n}; f");
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" }).team("init");
  assert.equal(repo.git("log", "-1", "--format=%an %G?"), "Test User N");
  repo.start([work("a")]);
  const worktree = repo.claim("TASK-a").write({ "a/x": "1" });
  assert.deepEqual(worktree.refused("HANDOFF_REFUSED", "finish").codes, ["HOOK_FAILED"]);
});

test("a commit has the author, the committer and the zone that git would give it", (t) => {
  const repo = project(t);
  const format = ["log", "-1", "--date=format:%z", "--format=%an <%ae> %ad, %cn <%ce> %cd"];
  repo.git("config", "committer.email", "robot@example.com");
  const settings = [
    { TZ: "America/St_Johns", GIT_AUTHOR_NAME: "李 Ünal" },
    { TZ: "Asia/Kathmandu", GIT_COMMITTER_NAME: ' "Odd <one>", ', GIT_AUTHOR_DATE: "2020-02-03T04:05:06-0700" },
  ];
  for (const [index, env] of settings.entries()) {
    const user = repo.at(".", env);
    user.commit({ note: String(index) });
    user.start([work("a")]);
    assert.equal(user.git(...format, user.branch), user.git(...format, "HEAD"));
  }
});

test("a handoff is dated after its checks, and after an event that was recorded during them", (t) => {
  const check =
    'sleep 1.1; (cd "$HOME/../app" && team claim TASK-b --no-worktree >/dev/null); date +%s >"$HOME/checked"';
  const repo = started(t, [
    work("a", { checks: [`unset TEAM_TASK TEAM_HANDOFF; ${check}`] }),
    work("b"),
    gate("ship", ["a", "b"]),
  ]);
  repo.deliver("TASK-a", { "a/x": "1" });
  assert.deepEqual(repo.events().slice(-2), ["claim TASK-b", "handoff TASK-a"]);
  const dates = repo.git("log", "-2", "--format=%at %ct", repo.branch).split(/\s/).map(Number);
  const earliest = Math.max(Number(repo.read("../home/checked")), ...dates.slice(2));
  assert.ok(Math.min(...dates.slice(0, 2)) >= earliest, `${dates} and ${earliest}`);
});

test("files named like revisions confuse no command, and the log can be asked for an allow", (t) => {
  const repo = started(t, [work("a"), work("b", { needs: ["TASK-a"] })], { files: { main: "", HEAD: "", side: "" } });
  const worktree = repo.claim("TASK-a").write({ "a/x": "1", extra: "1" });
  repo.team("allow", "TASK-a", "extra", "--quote", "Yes", "--ref", "chat");
  worktree.team("finish");
  assert.deepEqual(repo.events("--event", "allow"), ["allow TASK-a"]);
  repo.git("switch", "-qc", "side");
  repo.commit({ "b/x": "1" });
  repo.git("switch", "-q", "main");
  const { token } = repo.team("claim", "TASK-b", "--no-worktree");
  repo.team("finish", "TASK-b", "--token", token, "--from", "side");
  repo.commit({ later: "1" });
  repo.team("sync", "--base", "main");
  repo.team("land");
  for (const args of [["main"], ["HEAD"], ["main", "--base", "side"]])
    assert.equal(repo.team("verify", ...args).runs.length, 1);
  repo.refused("NOT_EVIDENCE", "verify", "./main");
  assert.match(repo.sh("team why a/x"), /TASK-a/);
});

test("a missing git is named", (t) => {
  const repo = repository(t).write({ "../bin/git": null });
  repo.refused("GIT_MISSING", "init");
});
