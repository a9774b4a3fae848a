// The area under a cell. What Python prints stays text; only its pictures are markup.
import { make } from "./dom.js";
import { neededDownload } from "./lesson-state.js";
import { sanitiser } from "./libraries.js";

/**
 * @typedef {import("./lesson-state.js").Result} Result
 * @typedef {import("../types/messages.js").Output} Output
 * @typedef {import("../types/messages.js").Activity} Activity
 * @typedef {(download: import("../live/download.js").Download) => void} OnDownload
 */

const TEXT_KINDS = /** @type {const} */ (["stdout", "stderr", "error", "note", "text/plain"]);
const HINTS = ".tc-verdict details:has(> details)";
/** @type {Partial<Record<Result["status"], string>>} */
const LAST_WORDS = { stopped: "Stopped.", crashed: "Python crashed in this cell." };

/**
 * An output as plain text, and which kind of text that is.
 * @param {Output} output
 */
export function asText(output) {
  const kind = TEXT_KINDS.find((each) => each in output) ?? "text/plain";
  return { kind, text: output[kind] ?? "" };
}

/**
 * What a model is doing just now.
 * @param {Activity} activity
 */
function activityView({ label, done = 0, total, text }) {
  const view = make("div", { className: "activity" }, make("p", {}, label));
  if (total) view.append(make("progress", { value: done / total, ariaLabel: label }));
  if (text) view.append(make("pre", {}, text));
  return view;
}

/** @param {string} html */
function picture(html) {
  // Code can come from an imported file, so even a picture might hold a script.
  return sanitiser.loaded.DOMPurify.sanitize(html, {
    RETURN_DOM_FRAGMENT: true,
    FORBID_TAGS: ["style", "img", "image", "form"],
  });
}

export class OutputArea {
  #node;
  #storedNodes;
  #onDownload;
  /** @type {{ preview?: Element, activity?: Element }} Shown last, and only during the run. */
  #passing = {};
  /** @type {Result | undefined} */
  #result;
  #outputsDrawn = 0;
  #isComplete = true;
  #openHints = 0;
  #height = 0;

  /**
   * @param {HTMLElement} node
   * @param {Result | undefined} stored The result that the node holds already.
   * @param {OnDownload} onDownload Called when the learner accepts the offer of a model.
   */
  constructor(node, stored, onDownload) {
    this.#onDownload = onDownload;
    this.#node = node;
    this.#storedNodes = [...node.childNodes];
    this.#result = stored;
    // Asking for the height as each cell starts would lay the page out again for every cell.
    new ResizeObserver(() => {
      this.#height = node.offsetHeight;
    }).observe(node);
  }

  /**
   * Show a result. While it is the same result as last time, only its new outputs are drawn.
   * @param {Result | undefined} result
   */
  draw(result) {
    if (result !== this.#result) this.#begin(result);
    if (this.#isComplete) return;
    const outputs = result?.outputs ?? [];
    for (const node of Object.values(this.#passing)) node?.remove();
    for (const output of outputs.slice(this.#outputsDrawn)) this.#add(output);
    this.#outputsDrawn = outputs.length;
    if (result?.status !== "running") this.#complete();
    else this.#showWhatIsPassing();
  }

  #showWhatIsPassing() {
    const { preview, activity } = this.#passing;
    this.#node.append(...[preview, activity].filter((node) => node !== undefined));
  }

  /** @param {Result | undefined} result */
  #begin(result) {
    this.#openHints = this.#hints().filter((hint) => hint.open).length;
    // Holding the height keeps the page from jumping while the cell runs.
    if (result?.status === "running") this.#node.style.minHeight = `${this.#height}px`;
    this.#node.replaceChildren(...(result?.status === "stored" ? this.#storedNodes : []));
    this.#result = result;
    this.#passing = {};
    this.#outputsDrawn = 0;
    this.#isComplete = false;
  }

  /** @param {Output} output */
  #add(output) {
    if ("activity" in output) {
      this.#passing.activity = output.activity ? activityView(output.activity) : undefined;
      return;
    }
    if (output.preview) {
      this.#passing.preview = make("div", {}, picture(output.preview) ?? "");
      return;
    }
    const offerSaysIt = output.kind === "ModelNotDownloadedError" && neededDownload(this.#result);
    if (output.needs || output.chat || offerSaysIt) return;
    if (output["text/html"]) {
      this.#node.append(picture(output["text/html"]) ?? "");
      return;
    }
    const { kind, text } = asText(output);
    const last = this.#node.lastElementChild;
    const continuesAStream = (kind === "stdout" || kind === "stderr") && last?.className === kind;
    if (continuesAStream) last.append(text);
    else this.#node.append(make("pre", { className: kind, tabIndex: 0 }, text));
  }

  #complete() {
    const note = this.#result && LAST_WORDS[this.#result.status];
    if (note) this.#add({ note });
    this.#node.style.minHeight = "";
    for (const hint of this.#hints().slice(0, this.#openHints)) hint.open = true;
    this.#isComplete = true;
    const needed = neededDownload(this.#result);
    if (needed) this.#offer(needed);
  }

  /** @param {string} name */
  async #offer(name) {
    const result = this.#result;
    const { offer } = await import("../live/download-panel.js");
    if (result === this.#result) this.#node.append(offer(name, this.#onDownload));
  }

  #hints() {
    return [...this.#node.querySelectorAll("details")].filter((each) => each.matches(HINTS));
  }
}
