// The page's own words, which no command loads, beside those that it shares with the commands.
import * as shared from "../../messages/catalogue.ts";
import { page as english } from "../../messages/en/page.ts";
import { page as chinese } from "../../messages/zh/page.ts";

type Texts = Omit<shared.Phrases, keyof typeof english> & typeof english;

export function say<Key extends keyof Texts>(
  key: Key,
  ...[values]: [shared.Placeholders<Texts[Key]>] extends [never] ? [] : [values: shared.Values<Texts[Key]>]
): string {
  const own: Record<string, string> = shared.currentLanguage() === "zh" ? chinese : english;
  // Without values, a shared phrase comes back as its template.
  return shared.fill(own[key] ?? shared.say(key as "ui.checkRecord"), values ?? {}, false);
}
