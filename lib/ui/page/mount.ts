import { type ComponentType, h, render } from "preact";
import { languageOf, useLanguage as speak } from "../../messages/catalogue.ts";

/** Draws a view from the data that its document holds, in that document's language. */
export async function mount<Data extends object>(view: ComponentType<Data>): Promise<void> {
  const root = document.getElementById("root") as HTMLElement;
  await speak(languageOf({ TEAM_LANG: document.documentElement.lang }));
  render(h(view, JSON.parse(root.dataset.start ?? "")), root);
}
