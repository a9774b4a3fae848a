// Decides when each cell gets its editor. They wait for Python, so as not to slow it down.
import { whenIdle } from "./dom.js";
import { codeMirror } from "./libraries.js";

/** @typedef {import("./cell.js").CellView} CellView */

/**
 * Resolves to whether the editor loaded. If it did not, the cell keeps its static code.
 * @param {CellView} view
 */
async function mount(view) {
  const library = await codeMirror.load().catch(() => null);
  if (library) view.mountEditor(library);
  return library !== null;
}

/**
 * Give a cell its editor at once if the pointer or the focus comes to it.
 * @param {CellView} view
 */
export function mountWhenApproached(view) {
  view.node.addEventListener("pointerenter", () => mount(view));
  view.node.addEventListener("focusin", () => mount(view));
}

/**
 * Mount the editors one at a time, so that scrolling and typing stay smooth.
 * @param {CellView[]} views
 * @param {() => boolean} mayContinue
 */
export async function mountAll(views, mayContinue) {
  for (const view of views) {
    await new Promise(whenIdle);
    if (!mayContinue()) return;
    const hasLoaded = await mount(view);
    if (!hasLoaded) return;
  }
}
