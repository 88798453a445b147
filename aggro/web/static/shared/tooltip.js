// The page's one tooltip. A mouse or the keyboard shows it at once, and a finger by holding still.

import { byId } from "./dom.js";
import { clamp } from "./format.js";

const HOLD_MILLISECONDS = 400;
const GAP = 10;

let anchor = null;
let timer;

function show(element, contents) {
  anchor = element;
  showTooltipAt(element.getBoundingClientRect(), contents());
}

/** Shows it above a box on the screen, or below where there is no room, and never off the edge. */
export function showTooltipAt(box, children) {
  const tip = byId("tip");
  tip.replaceChildren(...children.flat().filter(Boolean));
  tip.hidden = false;
  const { width, height } = tip.getBoundingClientRect();
  const left = clamp(box.left + (box.width - width) / 2, GAP, innerWidth - width - GAP);
  const above = box.top - height - GAP;
  const top = above >= 0 ? above : Math.min(box.bottom + GAP, innerHeight - height);
  tip.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
}

export function hideTooltip() {
  clearTimeout(timer);
  anchor = null;
  byId("tip").hidden = true;
}

/** An element that goes away, such as a buff that ends, is never left by the pointer. */
export function hideOrphanedTooltip() {
  if (anchor && !anchor.isConnected) hideTooltip();
}

export const showsTooltip = (element) => anchor === element;

/** `contents` gives the tooltip's children, each time that it is shown. */
export function withTooltip(element, contents) {
  element.addEventListener("pointerenter", ({ pointerType }) => {
    clearTimeout(timer);
    if (pointerType === "touch") timer = setTimeout(show, HOLD_MILLISECONDS, element, contents);
    else show(element, contents);
  });
  element.addEventListener("focus", () => {
    if (element.matches(":focus-visible")) show(element, contents);
  });
  // A finger leaves an element when it is lifted.
  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("blur", () => showsTooltip(element) && hideTooltip());
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  return element;
}
