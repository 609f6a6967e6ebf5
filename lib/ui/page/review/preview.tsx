import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sizeInBrief } from "../../../commands/show/file-words.ts";
import type { ShownFile } from "../../reads.ts";
import { useRead } from "../api.ts";
import { Loaded } from "../parts.tsx";
import { say } from "../say.ts";

/** Inside an img element, an SVG runs no script and loads nothing. */
const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i;

export const isImage = ({ path, kind, before, after }: ShownFile): boolean =>
  IMAGE.test(path) && kind !== "large" && before?.oid !== after?.oid;

/** An image before and after. */
export function Preview({ file, from, to }: { file: ShownFile; from: string; to: string }): JSX.Element {
  const { path, oldPath = path, before, after } = file;
  return (
    <div class="preview">
      {before && <Picture tree={from} path={oldPath} side="before" size={before.size} />}
      {after && <Picture tree={to} path={path} side="after" size={after.size} />}
    </div>
  );
}

function Picture(props: { tree: string; path: string; side: "before" | "after"; size: number }): JSX.Element {
  const { tree, path, side, size } = props;
  const [pixels, setPixels] = useState<string>();
  // Browsers tell every other kind by its first bytes.
  const type = /\.svg$/i.test(path) ? "image/svg+xml" : "image/png";
  return (
    <figure class={side === "before" ? "is-bad" : "is-good"}>
      <Loaded reading={useRead("bytes", { tree, path })}>
        {({ base64 }) => (
          <img
            src={`data:${type};base64,${base64}`}
            alt={say(`diff.${side}`)}
            onLoad={({ currentTarget }) => setPixels(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
          />
        )}
      </Loaded>
      <figcaption class="meta">
        {[say(`diff.${side}`), pixels, sizeInBrief(size)].filter(Boolean).join(" · ")}
      </figcaption>
    </figure>
  );
}
