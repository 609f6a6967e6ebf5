import type { Candidate } from "./candidates.ts";

const WORD = /(?:\\.?|'[^']*'?|"(?:\\.?|[^"\\])*"?|[^\s'"\\])+/gs;
const QUOTING = /\\(.?)|'([^']*)('?)|"((?:\\.?|[^"\\])*)("?)/gs;

/** A command line up to the cursor. Its last word is the one to complete, and may be empty. */
export interface TypedLine {
  words: string[];
  /** The quote that the last word has opened and not closed. */
  quote?: "'" | '"';
  /** How much of the last word bash leaves in place: it replaces only what follows a quote, `=` or `:`. */
  kept: number;
}

function unquote(word: string): string {
  return word.replace(
    QUOTING,
    (_all, escaped, single, _end, double) => escaped ?? single ?? double.replace(/\\(["\\$`])/g, "$1"),
  );
}

export function splitLine(line: string): TypedLine {
  const found = [...line.matchAll(WORD)];
  const words = found.map(([word]) => unquote(word));
  const last = found.at(-1);
  if (!last || last.index + last[0].length < line.length) return { words: [...words, ""], kept: 0 };
  const open = [...last[0].matchAll(QUOTING)].find((part) => part[3] === "" || part[5] === "");
  const before = open ? last[0].slice(0, open.index) : (/^[^'"\\]*[=:]/.exec(last[0])?.[0] ?? "");
  return { words, quote: open?.[0][0] as TypedLine["quote"], kept: unquote(before).length };
}

/** Bash puts a reply on the line as it is, and a role's name may hold any character. */
function forBash({ value }: Candidate, { quote, kept }: TypedLine): string {
  const reply = value.slice(kept);
  if (quote === "'") return reply.replaceAll("'", "'\\''");
  return quote
    ? reply.replace(/["\\$`]/g, "\\$&").replaceAll("!", '"\\!"')
    : reply.replace(/[^\p{L}\p{N}_@%+=:,./-]/gu, "\\$&");
}

interface Shell {
  script: string;
  format(candidate: Candidate, line: TypedLine): string;
}

/** Each script only passes the line on, so it never goes out of date. With no candidate, it completes file names. */
export const SHELLS: Record<"bash" | "zsh" | "fish", Shell> = {
  bash: {
    script: `_team() {
  local reply
  COMPREPLY=()
  while IFS= read -r reply; do
    COMPREPLY+=("$reply")
  done <<REPLIES
$(team completion bash --line="\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
REPLIES
  [ -n "\${COMPREPLY[0]}" ] || COMPREPLY=()
}
complete -o default -F _team team git-team`,
    format: forBash,
  },
  zsh: {
    script: `#compdef team git-team
_team() {
  local -a candidates
  candidates=(\${(f)"$(team completion zsh --line="\${(j: :)words[1,CURRENT]}" 2>/dev/null)"})
  _describe team candidates || _files
}
if [[ $funcstack[1] == _team ]]; then
  _team
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _team team git-team
fi`,
    format: ({ value, help }) => value.replace(/[\\:]/g, "\\$&") + (help ? `:${help}` : ""),
  },
  fish: {
    script: `function __team_complete
    team completion fish --line=(commandline --current-process --cut-at-cursor | string collect) 2>/dev/null | string match --regex '.+'
    or __fish_complete_path (commandline --current-token --cut-at-cursor)
end
complete --command team --no-files --arguments '(__team_complete)'
complete --command git-team --wraps team`,
    format: ({ value, help }) => (help ? `${value}\t${help}` : value),
  },
};
