// The progress page: export, import and reset.
import { lessons } from "./course.js";
import { button, make } from "./dom.js";
import { describe, importProgress, readFile } from "./importing.js";
import * as store from "./store.js";

/** @param {HTMLElement} place */
export function setUp(place) {
  const holdings = make("p", { className: "holdings" });
  const outcome = make("p", { className: "lead", ariaLive: "polite" });
  const orphans = make("div");
  const picker = make("input", { type: "file", accept: ".json", hidden: true });

  function show() {
    const keys = store.progress().map(([key]) => key);
    holdings.textContent = `This browser holds ${describe(keys) || "no progress yet"}.`;
    orphans.replaceChildren(...codeOfRemovedCells());
  }

  async function importFile() {
    const file = picker.files?.[0];
    if (!file) return;
    try {
      outcome.textContent = importProgress(await readFile(file));
    } catch (error) {
      const cause = /** @type {Error} */ (error).message;
      outcome.textContent = `Nothing was imported, and your work is untouched: ${cause}`;
    }
    // Otherwise choosing the same file again would fire no event.
    picker.value = "";
  }

  function reset() {
    if (!confirm("Erase your edits, answers, progress and Workbench projects from this browser?"))
      return;
    store.erase();
    outcome.textContent = "Erased.";
  }

  picker.onchange = importFile;
  place.replaceChildren(
    holdings,
    button("Export", store.exportFile),
    button("Import", () => picker.click()),
    button("Reset everything", reset),
    picker,
    outcome,
    orphans,
  );
  store.watchInBatches(show);
  show();
}

function codeOfRemovedCells() {
  return [...store.entries("edit:"), ...store.entries("kept:")].flatMap(([key, { text }]) => {
    const [, lessonId, cellId] = key.split(":");
    const lesson = lessons.find(({ id }) => id === lessonId);
    if (lesson?.cells.includes(cellId)) return [];
    const owner = lesson ? `lesson ${lesson.number}` : "the course";
    const why = make("p", {}, `Your code for a cell that ${owner} no longer has:`);
    return make("div", { className: "offer" }, why, make("pre", { tabIndex: 0 }, text));
  });
}
