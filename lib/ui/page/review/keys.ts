// Moving about the review screen. The places are found in the document, which alone knows what is in view.

export const sectionOf = (list: HTMLElement, path: string): HTMLElement | null =>
  list.querySelector(`:scope > [data-path="${CSS.escape(path)}"]`);

/** The file at the top of the view. */
export function fileInView(list: HTMLElement): HTMLElement | undefined {
  const { top } = list.getBoundingClientRect();
  const files = list.querySelectorAll<HTMLElement>(":scope > .file");
  let [low, high] = [0, files.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((files[middle] as HTMLElement).getBoundingClientRect().bottom > top + 1) high = middle;
    else low = middle + 1;
  }
  return files[low];
}

/** Files are drawn as they come near, which can move a place for this many frames after a jump to it. */
const SETTLING_FRAMES = 8;
let settling = 0;

export function show(element: Element | null | undefined, block: ScrollLogicalPosition = "start"): void {
  if (!element) return;
  const hold = (frames: number): void => {
    element.scrollIntoView({ block });
    if (frames > 0) settling = requestAnimationFrame(() => hold(frames - 1));
  };
  cancelAnimationFrame(settling);
  hold(SETTLING_FRAMES);
  (element as HTMLElement).focus({ preventScroll: true });
}

/** From the focus if it is on one of them, else from the top of the view. */
function step(list: HTMLElement, selector: string, by: 1 | -1): HTMLElement | undefined {
  const all = [...list.querySelectorAll<HTMLElement>(selector)];
  const focused = all.indexOf(document.activeElement as HTMLElement);
  if (focused >= 0) return all[focused + by];
  const top = (fileInView(list)?.firstElementChild ?? list).getBoundingClientRect().bottom;
  const isBelow = (element: HTMLElement): boolean => element.getBoundingClientRect().top >= top - 1;
  return by > 0 ? all.find(isBelow) : all.findLast((element) => !isBelow(element));
}

/** Does what a key means in the list of files. Returns false if it means nothing there. */
export function moveInFiles(list: HTMLElement, key: string): boolean {
  const focused = document.activeElement?.closest<HTMLElement>(".file");
  const [box, view] = [focused?.getBoundingClientRect(), list.getBoundingClientRect()];
  const file = focused && box && box.bottom > view.top && box.top < view.bottom ? focused : fileInView(list);
  const isOnLine = document.activeElement?.matches(".line button");
  if (key === "j") show(file?.nextElementSibling?.closest(".file"));
  else if (key === "k") show(file?.previousElementSibling?.closest(".file") ?? file);
  else if (key === "v") file?.querySelector<HTMLElement>("header input")?.click();
  else if (key === "o") file?.querySelector<HTMLElement>("header .fold")?.click();
  else if (key === "n" || key === "p") show(step(list, ".remark", key === "n" ? 1 : -1), "center");
  else if (key === "c" && isOnLine) (document.activeElement as HTMLElement).click();
  else if (key === "c" || (key === "ArrowDown" && isOnLine)) show(step(list, ".line button", 1), "nearest");
  else if (key === "ArrowUp" && isOnLine) show(step(list, ".line button", -1), "nearest");
  else return false;
  return true;
}
