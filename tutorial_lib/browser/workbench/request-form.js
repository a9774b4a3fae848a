// The dialog in which a request is labelled. The command's own reader checks what it holds.
/** @import { Bench } from "./bench.js" */
/** @import { LabelledRequest } from "./types.js" */
import { make } from "../page/dom.js";
import { field, formDialog } from "./widgets.js";

/** @typedef {Pick<LabelledRequest, "cells" | "right"> & { id?: string }} Draft */

/** @param {string} placeholder */
function jsonArea(placeholder) {
  return make("textarea", { rows: 2, className: "code", spellcheck: false, placeholder });
}

export class RequestForm {
  #bench;
  #tool = make("select");
  #alsoRight = make("input", { placeholder: "read_file or none", autocapitalize: "none" });
  /** The fields that hold a cell as it is written in a file, by the name of its column. */
  #cells = {
    request: make("textarea", { rows: 3, required: true }),
    split: make("select"),
    expected_arguments: jsonArea('{"order_id": "B42"}'),
    forbidden_tools: make("input", {
      placeholder: "delete_file, send_mail",
      autocapitalize: "none",
    }),
    earlier_messages: jsonArea('[{"role": "user", "content": "Hi"}]'),
  };
  #more = make(
    "details",
    {},
    make("summary", {}, "More to check"),
    field("Other right tools", this.#alsoRight),
    field("Expected arguments", this.#cells.expected_arguments),
    field("Forbidden tools", this.#cells.forbidden_tools),
    field("Earlier messages", this.#cells.earlier_messages),
  );
  #dialog = formDialog(
    [
      field("Request", this.#cells.request),
      field("Tool that it needs", this.#tool),
      field("Split", this.#cells.split),
      this.#more,
    ],
    () => this.#save(),
  );
  /** @type {string | null} */
  #id = null;
  #onSaved = () => {};
  node = this.#dialog.node;

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  /**
   * @param {Draft} draft With an id, it is a request to change. Without one, it is new.
   * @param {() => void} onSaved
   */
  open({ id, cells, right: [tool, ...alsoRight] }, onSaved) {
    this.#id = id ?? null;
    this.#onSaved = onSaved;
    const names = this.#bench.tools.value?.tools.map(({ name }) => name) ?? [];
    this.#tool.replaceChildren(
      new Option("No tool", ""),
      ...names.map((name) => new Option(name, name)),
    );
    this.#tool.value = tool !== null && names.includes(tool) ? tool : "";
    this.#alsoRight.value = alsoRight.map((name) => name ?? "none").join(" or ");

    const splitsInUse = this.#bench.requests.value?.map((each) => each.cells.split ?? "") ?? [];
    const splits = [...new Set(["", "held-out", ...splitsInUse])];
    this.#cells.split.replaceChildren(...splits.map((name) => new Option(name || "None", name)));
    for (const [column, control] of Object.entries(this.#cells))
      control.value = cells[column] ?? "";
    const details = [cells.expected_arguments, cells.forbidden_tools, cells.earlier_messages];
    this.#more.open = alsoRight.length > 0 || details.some(Boolean);
    this.#dialog.open(id ? "Edit a request" : "Label a request", "Save");
  }

  async #save() {
    const cells = Object.entries(this.#cells).map(([column, control]) => [column, control.value]);
    const [first, others] = [this.#tool.value, this.#alsoRight.value.trim()];
    const tool = others ? `${first || "none"} or ${others}` : first;
    const row = { ...Object.fromEntries(cells), tool };
    await this.#bench.changeRequest(this.#id, row);
    this.#onSaved();
  }
}
