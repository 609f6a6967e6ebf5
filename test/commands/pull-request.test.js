// `team land --push`, for teams that merge on the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { quick } from "../support/agents.js";
import { gate } from "../support/sandbox.js";
import { served, shared } from "../support/server.js";

const LINES = "one\ntwo\nthree\nfour\nfive\nsix\n";

test("the branch is pushed with a description, and the printed command passes any goal on as text", async (t) => {
  const { repo, server } = await served(t);
  const goal = 'Fix "it"; don\'t $(touch hacked)';
  repo.commit({ "unpushed.txt": "1\n" });
  repo.start([quick("a")], { goal });
  repo.refused("RUN_UNFINISHED", "land", "--push");
  repo.team("run");
  repo.exits(2, "land", "--push", "--squash");
  server.hook("post-receive", "echo Open a pull request here");
  const head = repo.git("rev-parse", "HEAD");

  const text = repo.sh("team land --push origin");
  assert.match(text, /Open a pull request here/);
  assert.match(text, /commits that main on origin lacks: 1/);
  assert.equal(server.bare.git("rev-parse", repo.branch), repo.git("rev-parse", repo.branch));
  assert.equal(repo.git("rev-parse", "HEAD"), head);

  repo.write({ "../bin/gh": '#!/bin/sh\nprintf "%s\\n" "$@"\n' });
  const { description, descriptionFile } = repo.team("land", "--push");
  assert.deepEqual(repo.sh(/gh pr create.*/.exec(text)[0]).split("\n"), [
    ...["pr", "create", "--base", "main", "--head", repo.branch],
    ...["--title", goal, "--body-file", descriptionFile],
  ]);
  assert.match(description, /a\/out\.txt/);
  assert.equal(repo.at(descriptionFile).read("."), description);
});

test("the user's pre-push hook can stop it", async (t) => {
  const { repo, server } = await served(t);
  repo.team("run", repo.plan([quick("a")]));
  repo.write({ ".git/hooks/pre-push": "#!/bin/sh\necho found a secret; exit 1\n" });
  assert.match(repo.refused("PUSH_REFUSED", "land", "--push").detail, /found a secret/);
  assert.equal(server.bare.git("for-each-ref", "refs/heads/team"), "");
});

test("a run that does not verify is not pushed", async (t) => {
  const { repo, server } = await served(t);
  const { run } = repo.team("run", repo.plan([quick("a")]));
  repo.git("switch", "-q", `team/run/${run}`);
  repo.write({ "a/out.txt": "slipped in\n" }).git("-c", "core.hooksPath=/dev/null", "commit", "-qam", "slip");
  repo.git("switch", "-q", "main");
  repo.refused("VERIFY_FAILED", "land", "--push");
  assert.equal(server.bare.git("for-each-ref", "refs/heads/team"), "");
});

test("it is refused while the server's merge would change an approved file", async (t) => {
  const { repo, server } = await served(t, { files: { "a/out.txt": LINES } });
  repo.exits(3, "run", repo.plan([quick("a"), gate("ship", ["a"])]));
  repo.approve("TASK-ship");
  const colleague = server.clone("colleague");
  colleague.commit({ "a/out.txt": LINES.replace("one", "ONE") });
  colleague.git("push", "-q");

  repo.paste(repo.refused("REMOTE_BASE_MOVED", "land", "--push"));
  repo.approve("TASK-ship", "--pins", repo.team("status").tasks[1].pins);
  const { branch } = repo.team("land", "--push");
  assert.match(server.bare.git("show", `${branch}:a/out.txt`), /^ONE.*attempt 1$/s);
});

test("a shared run that the server has merged and deleted is not pushed again", async (t) => {
  const { repo, server, run, branch } = await shared(t, [quick("a")]);
  repo.team("work", run);
  const colleague = server.clone("colleague");
  assert.equal(colleague.team("land", "--push").branch, branch);
  colleague.git("merge", "-q", "--no-ff", "-m", "Merge the pull request", `origin/${branch}`);
  colleague.git("push", "-q", "origin", "main", `:${branch}`);

  repo.paste(repo.refused("MERGED_ON_REMOTE", "land", "--push"));
  assert.equal(repo.team("status").landed, true);
  repo.team("clean");
  assert.equal(repo.git("for-each-ref", `refs/heads/${branch}`, `refs/team/fetched/${run}`), "");
  assert.equal(server.bare.git("for-each-ref", "refs/heads/team"), "");
});
