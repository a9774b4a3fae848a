// The Requests tab: each labelled request, to edit or remove. Held-out ones are folded away.
/** @import { Bench } from "./bench.js" */
/** @import { RequestForm } from "./request-form.js" */
/** @import { LabelledRequest, TextFile } from "./types.js" */
import { button, make, setText } from "../page/dom.js";
import { messageOf } from "./python.js";
import { controls, drawOnChange, field, hint, pagedList, quietButton } from "./widgets.js";

const REQUESTS_AT_A_TIME = 30;
const LONGEST_NAME = 60;
const DETAILS = {
  expected_arguments: "with",
  forbidden_tools: "never",
  earlier_messages: "after",
  split: "in",
};

export class RequestsView {
  #bench;
  #form;
  #add = button("Add a request", () =>
    this.#form.open({ cells: {}, right: [null] }, () => this.#say("Added the request.")),
  );
  #filter = make("input", { type: "search" });
  #note = make("span", { className: "hint", ariaLive: "polite" });
  #undo = quietButton("Undo", () => this.#undoRemoval());
  /** @type {{ before: TextFile | null, after: TextFile | null } | undefined} */
  #lastRemoval;
  #list = make("div");
  #heldOutTitle = make("summary");
  #heldOutList = make("div");
  #heldOut = make("details", {}, this.#heldOutTitle, this.#heldOutList);
  #fields = make("fieldset");
  node = make("div", {}, this.#fields);

  /**
   * @param {Bench} bench
   * @param {RequestForm} form
   */
  constructor(bench, form) {
    this.#bench = bench;
    this.#form = form;
    this.#filter.oninput = () => this.#drawLists();
    this.#fields.append(controls(this.#add, this.#note, this.#undo));
    this.#fields.append(field("Find a request", this.#filter), this.#list, this.#heldOut);
    drawOnChange([bench.requests], () => this.#drawLists());
    drawOnChange([bench, bench.tools], () => this.#drawState());
  }

  #drawState() {
    const { isBusy, project, tools } = this.#bench;
    this.#fields.disabled = isBusy || !tools.value;
    this.#undo.hidden =
      !this.#lastRemoval || this.#lastRemoval.after?.text !== project.requests?.text;
  }

  #drawLists() {
    const { value: all = [], problem, isPythonsFault } = this.#bench.requests;
    const wanted = this.#filter.value.trim().toLowerCase();
    const found = all.filter(({ cells }) =>
      `${cells.request} ${cells.tool}`.toLowerCase().includes(wanted),
    );
    const heldOut = found.filter(({ isHeldOut }) => isHeldOut);
    const others = found.filter(({ isHeldOut }) => !isHeldOut);
    const focused = this.#buttonsInLists().findIndex((each) => each.matches(":focus"));
    this.#drawList(this.#list, others);
    this.#drawList(this.#heldOutList, heldOut);
    if (all.length === 0) {
      const advice = "No requests yet. Add a file above, or label a message under Chat.";
      const trouble = isPythonsFault ? problem : "Your requests do not fit your tools.";
      this.#list.replaceChildren(hint(problem ? trouble : advice));
    }
    this.#heldOut.hidden = heldOut.length === 0;
    setText(this.#heldOutTitle, `Held-out requests: ${heldOut.length}`);
    // The focus stays at the same place in the list, so that a keyboard does not lose its way.
    if (focused >= 0) (this.#buttonsInLists()[focused] ?? this.#add).focus();
  }

  #buttonsInLists() {
    return [...this.node.querySelectorAll("button")].filter((each) => each.closest("li"));
  }

  /**
   * @param {HTMLElement} place
   * @param {LabelledRequest[]} requests
   */
  #drawList(place, requests) {
    const shownAlready = Math.max(REQUESTS_AT_A_TIME, place.querySelectorAll("li").length);
    const list = pagedList(requests, (each) => this.#item(each), REQUESTS_AT_A_TIME, shownAlready);
    place.replaceChildren(list);
  }

  /** @param {LabelledRequest} request */
  #item(request) {
    const { cells } = request;
    const label = make("p", { className: "hint" }, "Needs ", make("code", {}, cells.tool));
    for (const [column, word] of Object.entries(DETAILS)) {
      if (cells[column]) label.append(`, ${word} `, make("code", {}, cells[column]));
    }
    const name = cells.request.slice(0, LONGEST_NAME);
    const edit = () => this.#form.open(request, () => this.#say("Saved the request."));
    const buttons = controls(
      quietButton("Edit", edit, `Edit: ${name}`),
      quietButton("Remove", () => this.#remove(request), `Remove: ${name}`),
    );
    const text = make("p", { className: "user-text" }, cells.request);
    return make("li", { className: "with-buttons" }, make("div", {}, text, label), buttons);
  }

  /** @param {LabelledRequest} request */
  async #remove({ id, cells }) {
    try {
      this.#lastRemoval = await this.#bench.changeRequest(id, null);
      this.#drawState();
      this.#say(`Removed "${cells.request.slice(0, LONGEST_NAME)}".`);
    } catch (error) {
      this.#say(messageOf(error));
    }
  }

  #undoRemoval() {
    this.#add.focus();
    this.#bench.change({ requests: this.#lastRemoval?.before });
    this.#say("The request is back.");
  }

  /** @param {string} text */
  #say(text) {
    setText(this.#note, text);
  }
}
