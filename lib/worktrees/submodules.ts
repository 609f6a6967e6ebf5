import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Team } from "../clone/team.ts";
import { gitFields, type Place, runGit } from "../git/process.ts";
import { NO_HOOKS } from "../git/worktree-index.ts";
import { TeamError } from "../messages/errors.ts";

/**
 * Fills a worktree's submodules, from the checkout's copies where it has them, which needs no network.
 * Where the user has chosen only some, the others stay empty here too.
 */
export async function checkOutSubmodules(team: Team, place: Place, checkout = team.checkout): Promise<void> {
  if (!existsSync(join(place.cwd, ".gitmodules"))) return;
  const list = ["config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"];
  const modules = (await gitFields(place, list, { accept: [1] })).map((field) => {
    const [key = "", path = ""] = field.split("\n");
    return { setting: key.slice(0, -".path".length), path, isAtHand: existsSync(join(checkout, path, ".git")) };
  });
  const hasChosen = modules.some(({ isAtHand }) => isAtHand);
  for (const { setting, path, isAtHand } of modules) {
    const [own, users] = [join(place.cwd, path), join(checkout, path)];
    if (!existsSync(own) || (hasChosen && !isAtHand && existsSync(users))) continue;
    // `--init` would write these to the user's own settings.
    const update = (...settings: string[]) =>
      runGit(
        place,
        [
          ...NO_HOOKS,
          ...[`${setting}.active=true`, ...settings].flatMap((each) => ["-c", each]),
          ...["--literal-pathspecs", "submodule", "update", "--quiet", "--", path],
        ],
        { accept: [1, 128], env: { GIT_TERMINAL_PROMPT: "0" } },
      );
    let outcome = isAtHand ? await update(`${setting}.url=${users}`, "protocol.file.allow=always") : await update();
    if (outcome.code !== 0 && isAtHand && existsSync(join(own, ".git"))) {
      // The user's copy lacks this commit, so it is fetched from where that copy came from.
      const origin = await runGit({ ...place, cwd: users }, ["remote", "get-url", "origin"], { accept: [2] });
      await runGit({ ...place, cwd: own }, ["config", "remote.origin.url", origin.stdout.toString().trim()]);
      outcome = await update();
    }
    if (outcome.code === 0) await checkOutSubmodules(team, { cwd: own, env: place.env }, users);
    else team.warn?.(new TeamError("SUBMODULE_MISSING", { path }, { detail: outcome.stderr }));
  }
}
