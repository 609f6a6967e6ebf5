import type { PullRequest } from "../../commands/land/pull-request.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { indent, lines } from "../../messages/text-layout.ts";
import type { Output } from "../command.ts";
import { squashNote } from "./landing.ts";

export function pullRequestOutput(pushed: PullRequest): Output {
  const { branch, remote, base, unpushed, title, descriptionFile, remoteSaid } = pushed;
  const options = [
    ...(base ? ["--base", base] : []),
    "--head",
    branch,
    "--title",
    title,
    "--body-file",
    descriptionFile,
  ];
  return {
    json: pushed,
    text: () =>
      lines(
        say("push.done", { branch, remote }),
        indent(remoteSaid),
        squashNote(pushed),
        !pushed.style && say("push.runBranch"),
        !base && say("push.noBase", { remote }),
        base && unpushed > 0 && say("push.unpushed", { count: unpushed, base, remote }),
        say("push.description", { file: descriptionFile }),
        say("push.open", { command: `gh pr create ${options.map(shellWord).join(" ")}` }),
      ),
  };
}
