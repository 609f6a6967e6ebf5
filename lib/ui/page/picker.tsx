import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { takesMention, unfinishedMention } from "../../project/roles/mentions.ts";
import type { PickerRole } from "../role-picker.ts";
import { useCopy } from "./parts.tsx";
import { say } from "./say.ts";

export interface PickerProps {
  project: string;
  roles: PickerRole[];
  /** Makes it the form of a new goal. Without it, the text is copied. */
  goal?: { text: string; isBusy: boolean; options: ComponentChildren; onInput(text: string): void; submit(): void };
}

/** Also turns full-width letters into plain ones. */
const comparable = (text: string): string => text.normalize("NFKC").toLowerCase();

/** Whole names first, then those that start with the query, then those that hold it. */
function rolesMatching(roles: PickerRole[], query: string): PickerRole[] {
  const wanted = comparable(query);
  const rank = ({ name, aliases }: PickerRole): number => {
    const names = [name, ...aliases].map(comparable);
    const tests = [
      names.includes(wanted),
      names.some((each) => each.startsWith(wanted)),
      names.some((each) => each.includes(wanted)),
    ];
    return tests.indexOf(true);
  };
  return roles.filter((role) => rank(role) >= 0).sort((one, other) => rank(one) - rank(other));
}

export function Picker({ project, roles, goal }: PickerProps): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  const [{ text, caret }, setDraft] = useState({ text: goal?.text ?? "", caret: 0 });
  const [active, setActive] = useState(0);
  const [isDismissed, setDismissed] = useState(false);
  const { notice, copy } = useCopy();
  const found = isDismissed ? undefined : unfinishedMention(text, caret);
  const query = found?.query;
  const options = query === undefined ? [] : rolesMatching(roles, query);
  const canSubmit = text.trim() !== "" && !goal?.isBusy;
  const submit = (): void => (goal ? goal.submit() : copy(text.trim()));
  useLayoutEffect(() => {
    field.current?.setRangeText(text, 0, 0, "end");
    field.current?.focus();
  }, []);
  useEffect(() => void document.getElementById(`role-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  const follow = (): void => {
    const { value, selectionStart } = field.current as HTMLTextAreaElement;
    if (value === text && selectionStart === caret) return;
    setDraft({ text: value, caret: selectionStart });
    if (value !== text) goal?.onInput(value);
    setActive(0);
    setDismissed(false);
  };
  const insert = ({ mention }: PickerRole): void => {
    const area = field.current as HTMLTextAreaElement;
    const from = found?.index ?? caret;
    const gap = takesMention(text, from, caret) ? "" : " ";
    area.setRangeText(`${gap}${mention} `, from, caret, "end");
    area.focus();
    follow();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // These keys belong to the input method. Safari has ended the composition by then, and says so only by 229.
    if (event.isComposing || event.keyCode === 229) return;
    const { key } = event;
    const chosen = options[active];
    if (key === "Enter" && (event.ctrlKey || event.metaKey) && canSubmit) submit();
    else if (key === "Escape" && found) setDismissed(true);
    else if (!chosen || event.shiftKey) return;
    else if (key === "ArrowDown") setActive((active + 1) % options.length);
    else if (key === "ArrowUp") setActive((active + options.length - 1) % options.length);
    else if (key === "Enter" || key === "Tab") insert(chosen);
    else return;
    event.preventDefault();
  };

  return (
    <div class="picker">
      <header class="heading">
        <h1>{say(goal ? "goal.title" : "picker.title")}</h1>
        <p class="meta">{say(goal ? "goal.help" : "picker.help")}</p>
      </header>
      <div class="composer">
        <textarea
          ref={field}
          rows={4}
          aria-label={say(goal ? "goal.label" : "picker.label")}
          aria-autocomplete="list"
          aria-controls="role-options"
          aria-activedescendant={options.length > 0 ? `role-${active}` : undefined}
          placeholder={say(goal ? "goal.placeholder" : "picker.placeholder")}
          onInput={follow}
          onKeyUp={follow}
          onClick={follow}
          onKeyDown={onKeyDown}
        />
        {goal?.options}
        <div class="actions">
          <span class="meta" role="status">
            {notice ??
              (query && options.length === 0 ? say("picker.none", { query }) : say(goal ? "goal.keys" : "picker.keys"))}
          </span>
          <button type="button" class="primary end" disabled={!canSubmit} onClick={submit}>
            {say(goal ? "goal.draft" : "picker.copy")}
          </button>
        </div>
      </div>
      <h2 hidden={roles.length === 0}>{say("picker.roles", { project })}</h2>
      <div
        class="panel roles"
        hidden={roles.length === 0}
        id="role-options"
        role="listbox"
        aria-label={say("picker.roles", { project })}
      >
        {(options.length > 0 ? options : roles).map((role, index) => (
          <button
            key={role.mention}
            type="button"
            id={`role-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={options.length > 0 && index === active}
            onClick={() => insert(role)}
          >
            <span class="facts">
              <b>{role.mention}</b>
              {role.aliases.map((alias) => (
                <span key={alias} class="tag">
                  {alias}
                </span>
              ))}
            </span>
            <span class="meta clip">{role.description}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
