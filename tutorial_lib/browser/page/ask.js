// Ask's button, on every page. The rest of Ask is in ../ask/, and loads when it is first opened.
import { runtime } from "./course.js";
import { make } from "./dom.js";
import { addToHeader } from "./theme.js";

/** What the tutor may be shown, on a lesson's page. */
export const lessonWork = {
  /** @type {import("./lesson-state.js").CellState[]} */
  cells: [],
  /** The id of the element of the cell that the learner was last in. */
  lastUsed: "",
};

/** @param {import("./lesson-state.js").LessonState} state */
export function offerCellsToAsk(state) {
  lessonWork.cells = state.cells;
  for (const type of ["focusin", "pointerdown"]) {
    addEventListener(type, ({ target }) => {
      const cell = target instanceof Element && target.closest(".cell");
      if (cell) lessonWork.lastUsed = cell.id;
    });
  }
}

/** If the address points at a folded answer, unfold it. */
export function unfold(hash = location.hash) {
  document.getElementById(hash.slice(1))?.closest("details")?.setAttribute("open", "");
}

/** Keep what the learner types while the dialog loads. The function returned gives that text. */
function holdTyping() {
  let typed = "";
  /** @param {KeyboardEvent} event */
  const hold = (event) => {
    const isCharacter = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
    if (!isCharacter && event.key !== "Backspace") return;
    typed = isCharacter ? typed + event.key : typed.slice(0, -1);
    // Otherwise a space would press the button again, and "/" would open the search.
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("keydown", hold, { capture: true });
  return () => {
    removeEventListener("keydown", hold, { capture: true });
    return typed;
  };
}

export function setUpAsk() {
  unfold();
  addEventListener("hashchange", () => unfold());
  if (!runtime) return;

  const button = make("button", { className: "open-ask", ariaHasPopup: "dialog" }, "Ask");
  button.onclick = async () => {
    const stopHolding = holdTyping();
    const dialog = await import("../ask/dialog.js").catch(() => undefined);
    const typed = stopHolding();
    if (dialog) dialog.openAsk(typed);
    else button.textContent = "Reload to ask";
  };
  addToHeader(button);
  // The dialog marks the history entry that it is open in, so that Back opens it again.
  const reopen = () => history.state?.isAskOpen && button.click();
  addEventListener("popstate", reopen);
  reopen();
}
