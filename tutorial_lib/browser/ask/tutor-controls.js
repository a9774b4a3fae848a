// The tutor's part of the dialog: which cell to send, exactly what that sends, and the button.
/** @import { CellState } from "../page/lesson-state.js" */
import { ModelPicker } from "../live/model-picker.js";
import { chosenServer } from "../live/own-server.js";
import { lessonWork } from "../page/ask.js";
import { button, find, make, setText } from "../page/dom.js";
import { describeWork, errorOf } from "./work.js";

const HOW_TO_GET_A_TUTOR = "For a tutor that explains and gives hints, use a model of your own.";

export class TutorControls {
  #note = make("p");
  #cellChoice = make("select", { onchange: () => this.#showWork() });
  #cellLabel = make("label", {}, "Cell to send", this.#cellChoice);
  #work = make("pre", { tabIndex: 0 });
  #preview = make("details", {}, make("summary", {}, "What is sent of this cell"), this.#work);
  #chooseModel = button("Choose a model", () => this.#openPicker());
  /** @type {ModelPicker | undefined} Made only on a page that has none of its own. */
  #picker;
  /** The page's own button is disabled while its model is at work. */
  #pagesButtonWatcher = new MutationObserver(() => this.#followPagesButton());
  node = make("div", { className: "ask-tutor" });
  #invitation = make("p", {}, make("small", {}, HOW_TO_GET_A_TUTOR));
  /** Shown further down than `node`, which is hidden until the learner has a model. */
  modelChoice = make("div", {}, this.#invitation, this.#chooseModel);

  /** @param {() => void} onSend */
  constructor(onSend) {
    const send = button("Ask the tutor", onSend);
    this.node.append(this.#cellLabel, this.#preview, send, this.#note);
    /** @param {Event} event */
    const catchUpWithPicker = ({ target }) => {
      if (!(target instanceof Element && target.matches(".model-picker"))) return;
      this.update();
      if (!this.node.hidden) send.focus();
    };
    // A dialog's close event does not bubble, so it is caught on its way down.
    addEventListener("close", catchUpWithPicker, { capture: true });
  }

  /** Catch up with the learner's model and cells. */
  update() {
    const model = chosenServer();
    const cells = model ? lessonWork.cells : [];
    const options = cells.map((cell) => new Option(nameOf(cell), cell.data.id));
    this.#cellChoice.replaceChildren(new Option("None", ""), ...options);
    this.#cellChoice.value = likeliestCell(cells)?.data.id ?? "";
    this.#cellLabel.hidden = cells.length === 0;
    this.node.hidden = !model;
    this.#invitation.hidden = Boolean(model);
    setText(this.#chooseModel, model ? "Change the model" : "Choose a model");
    this.#followPagesButton();
    setText(this.#note, model ? whatIsSent(model) : "");
    this.#showWork();
  }

  /** The work is the text on show, even if a running cell has moved on since. */
  whatToSend() {
    return { model: chosenServer(), work: this.#work.textContent };
  }

  #followPagesButton() {
    const pagesOwn = pagesModelButton();
    if (!pagesOwn) return;
    this.#chooseModel.disabled = pagesOwn.disabled;
    this.#pagesButtonWatcher.observe(pagesOwn, { attributeFilter: ["disabled"] });
  }

  /** A page has one model. Where cells or the Workbench use it too, they must hear of a change. */
  #openPicker() {
    const pagesOwn = pagesModelButton();
    if (pagesOwn) {
      pagesOwn.click();
      return;
    }
    this.#picker ??= new ModelPicker(
      () => this.update(),
      (download) => download.start(),
    );
    this.#picker.open(true);
  }

  #showWork() {
    const cell = lessonWork.cells.find(({ data }) => data.id === this.#cellChoice.value);
    setText(this.#work, cell ? describeWork(cell, taskOf(cell)) : "");
    this.#preview.hidden = !cell;
  }
}

/** @returns {HTMLButtonElement | null} */
function pagesModelButton() {
  return document.querySelector("button[data-do=model]");
}

/** @param {import("../types/messages.js").OwnModel} model */
function whatIsSent({ model, address }) {
  const work = lessonWork.cells.length > 0 ? ", the chosen cell's code and error," : "";
  return (
    `This sends your question${work} and sections of the course to ` +
    `${model} at ${new URL(address).host}. The Ask button above sends nothing.`
  );
}

/** @param {CellState} cell */
function nameOf(cell) {
  const kind = cell.data.exercise ? ", an exercise" : "";
  return `${cell.data.label}${kind}${errorOf(cell) ? ", with an error" : ""}`;
}

/**
 * The cell that the learner was last in, or else the first that they edited and that went wrong.
 * @param {CellState[]} cells
 */
function likeliestCell(cells) {
  const lastUsed = cells.find(({ data }) => `cell-${data.id}` === lessonWork.lastUsed);
  return lastUsed ?? cells.find((cell) => cell.draft.isEdited && errorOf(cell));
}

/**
 * The lesson's text between an exercise and the cell or the heading above it.
 * @param {CellState} cell
 */
function taskOf({ data }) {
  if (!data.exercise) return "";
  const paragraphs = [];
  let node = find(document, `#cell-${data.id}`).previousElementSibling;
  while (node && !node.matches(".cell, h2, h3")) {
    paragraphs.unshift(node.textContent.trim());
    node = node.previousElementSibling;
  }
  return paragraphs.join("\n");
}
