// A tool's description, edited in place. Every editor of one tool shows the same text.
/** @import { Bench } from "./bench.js" */
import { make } from "../page/dom.js";
import { controls, quietButton, savedTextArea } from "./widgets.js";

/** Makes the editors of one part of the page, and keeps them up to date. */
export class DescriptionEditors {
  #bench;
  /** @type {Array<() => void>} */
  #redraws = [];

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    for (const source of [bench, bench.tools]) {
      source.addEventListener("change", () => {
        for (const redraw of this.#redraws) redraw();
      });
    }
  }

  /** Call this when the editors that were made so far have left the page. */
  forget() {
    this.#redraws = [];
  }

  /** @param {string} name */
  editorOf(name) {
    const bench = this.#bench;
    const tool = () => bench.tools.value?.tools.find((each) => each.name === name);
    /** @param {string} text */
    const save = (text) => {
      const others = Object.entries(bench.project.descriptions).filter(([each]) => each !== name);
      const edits = text === tool()?.description ? others : [...others, [name, text]];
      bench.change({ descriptions: Object.fromEntries(edits) });
    };
    const area = savedTextArea(save);
    area.node.ariaLabel = `Description of ${name}`;
    /** Typed in, so that the browser's own Undo can bring back what was there. */
    const replaceWith = (text = "") => {
      area.node.focus();
      area.node.select();
      document.execCommand("insertText", false, text);
      save(text);
    };
    const restore = quietButton("Restore the original", () => replaceWith(tool()?.description));
    const suggest = quietButton("Use a suggested fix", () => replaceWith(tool()?.suggestion ?? ""));

    const redraw = () => {
      const { descriptions } = bench.project;
      const { description, suggestion } = tool() ?? {};
      const isEdited = Object.hasOwn(descriptions, name);
      area.show(isEdited ? descriptions[name] : (description ?? ""));
      area.node.disabled = description === undefined;
      area.node.placeholder = description === undefined ? "It is not among your tools." : "";
      restore.hidden = !isEdited;
      suggest.hidden = isEdited || !suggestion;
    };
    this.#redraws.push(redraw);
    redraw();
    return make("div", { className: "description" }, area.node, controls(restore, suggest));
  }
}
