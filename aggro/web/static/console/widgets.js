// The small parts of which the inspector's tabs are made.

import { el } from "../shared/dom.js";
import { percent } from "../shared/format.js";

export const meter = (share, colour) =>
  el(".meter", { style: { "--share": percent(share), "--colour": colour } });

// Handled by the panel, since the button itself may have been replaced before it is let go.
export const link = (kind, value, text = value) =>
  el("button.link.clip", { name: kind, value }, text);

/** A heading with its contents, or with `otherwise` if there are none. */
export function part(title, contents, otherwise) {
  const some = contents.flat().filter(Boolean);
  return [el("h3", {}, title), ...(some.length ? some : [el("p.muted", {}, otherwise)])];
}

export function treeNodes(paths) {
  return paths.map((path) => {
    const steps = path.split(" > ");
    return el(
      "p.node",
      {},
      steps.slice(0, -1).map((step) => `${step} › `),
      el("b", {}, steps.at(-1)),
    );
  });
}
