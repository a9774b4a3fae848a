// Draws one runnable cell from the lesson's state, and passes on what the learner does to it.
import { button, counted, find, make, setText } from "./dom.js";
import { WAS_RESET } from "./draft.js";
import { Editor } from "./editor.js";
import { OutputArea } from "./output.js";
import { noteFor } from "./wording.js";

/** @typedef {import("./draft.js").EarlierVersion} EarlierVersion */

export class CellView {
  #state;
  #cell;
  #onRun;
  #output;
  /** @type {Editor | undefined} */
  #editor;
  #offersDrawn = "";

  /**
   * @param {import("./lesson-state.js").LessonState} state
   * @param {import("./lesson-state.js").CellState} cell
   * @param {() => void} onRun
   * @param {import("./output.js").OnDownload} onDownload
   */
  constructor(state, cell, onRun, onDownload) {
    this.#state = state;
    this.#cell = cell;
    this.#onRun = onRun;
    this.node = find(document, `#cell-${cell.data.id}`);
    this.#output = new OutputArea(find(this.node, ".output"), cell.stored, onDownload);
    find(this.node, "[data-do=run]").onclick = onRun;
    find(this.node, "[data-do=reset]").onclick = () => {
      const version = this.#versionToUndoTo();
      if (version) state.goBackTo(cell, version);
      else state.reset(cell);
    };
    state.onChange((cells) => cells.includes(cell) && this.#draw());
    this.#draw();
  }

  /** @param {import("./libraries.js").CodeMirror} codeMirror */
  mountEditor(codeMirror) {
    if (this.#editor) return;
    this.#editor = new Editor(codeMirror, find(this.node, ".code"), {
      text: this.#cell.draft.text,
      label: `Code of ${this.#cell.data.label}`,
      onEdit: (text) => this.#state.edit(this.#cell, text),
      onRun: this.#onRun,
    });
    this.#drawCode();
  }

  #draw() {
    const cell = this.#cell;
    const isExercise = cell.data.exercise !== undefined;
    const classes = {
      edited: cell.draft.isEdited,
      broken: this.#break() !== undefined,
      running: cell.shown?.status === "running",
      outdated: cell.shown !== undefined && cell.current === undefined,
      solved: isExercise && this.#state.verdict(cell) === "passed",
      "solved-earlier": isExercise && this.#state.hasEarned(cell),
    };
    for (const [name, isOn] of Object.entries(classes)) this.node.classList.toggle(name, isOn);
    setText(find(this.node, "[data-do=reset]"), this.#versionToUndoTo() ? "Undo reset" : "Reset");
    setText(find(this.node, ".cell-note"), noteFor(this.#state, cell));
    this.#drawCode();
    this.#drawOffers();
    this.#output.draw(cell.shown);
  }

  #drawCode() {
    if (this.#editor) this.#editor.show(this.#cell.draft.text, this.#break());
    else setText(find(this.node, ".code pre"), this.#cell.code);
  }

  /** Text that the learner reset is folded away. Text that was set aside for them is in view. */
  #drawOffers() {
    const versions = this.#cell.draft.earlierVersions;
    const keys = versions.map(({ key }) => key).join();
    if (keys === this.#offersDrawn) return;
    this.#offersDrawn = keys;

    const inView = versions.filter(({ why }) => why !== WAS_RESET);
    const folded = versions.filter(({ why }) => why === WAS_RESET);
    const place = find(this.node, ".offers");
    place.replaceChildren(...inView.map((version) => this.#offer(version)));
    if (folded.length > 0) {
      const summary = make("summary", {}, `Kept from Reset: ${counted(folded.length, "version")}`);
      place.append(make("details", {}, summary, ...folded.map((version) => this.#offer(version))));
    }
  }

  /** @param {EarlierVersion} version */
  #offer(version) {
    return make(
      "div",
      { className: "offer" },
      make("p", {}, `${version.why} Your earlier text:`),
      make("pre", { tabIndex: 0 }, version.text),
      button("Use my text", () => this.#state.goBackTo(this.#cell, version)),
      button("Discard it", () => this.#state.discard(this.#cell, version)),
    );
  }

  #break() {
    const { activeBreak } = this.#state;
    return activeBreak?.target === this.#cell ? activeBreak : undefined;
  }

  #versionToUndoTo() {
    return this.#break() ? undefined : this.#cell.draft.versionBeforeReset;
  }
}
