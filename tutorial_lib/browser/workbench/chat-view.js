// The Chat tab. No tool runs: the user may type what a call returns, and can label any message.
/** @import { Bench } from "./bench.js" */
/** @import { RequestForm } from "./request-form.js" */
/** @import { RunBar } from "./run-bar.js" */
/** @import { Said, Turn } from "./types.js" */
import { recall, remember } from "../live/tab-memory.js";
import { button, make, setText } from "../page/dom.js";
import { inputsOf } from "./project.js";
import { controls, drawOnChange, field, hint, quietButton } from "./widgets.js";

const ABOUT =
  "Your tools do not run here. After a call, type its result to carry on, or send another " +
  "message to start a new conversation.";

export class ChatView {
  #bench;
  #bar;
  #form;
  /** @type {Turn[]} */
  #turns;
  #log = make("div", { role: "log", ariaLabel: "Conversation" });
  #results = make("form", { className: "card" });
  #input = make("input", { autocomplete: "off", enterKeyHint: "send", required: true });
  #send = make("button", { className: "action main" }, "Send");
  #clear = quietButton("Clear the chat", () => this.#clearChat());
  node = make("div");

  /**
   * @param {Bench} bench
   * @param {RunBar} bar
   * @param {RequestForm} form
   */
  constructor(bench, bar, form) {
    this.#bench = bench;
    this.#bar = bar;
    this.#form = form;
    const { turns = [], draft = "" } = recall("workbench:chat") ?? {};
    this.#turns = turns;
    this.#input.value = draft;
    this.#input.oninput = () => this.#remember();
    const message = make(
      "form",
      { className: "message" },
      field("Your message", this.#input),
      this.#send,
    );
    message.onsubmit = (event) => {
      event.preventDefault();
      this.#sendMessage();
    };
    this.#results.onsubmit = (event) => {
      event.preventDefault();
      this.#sendResults();
    };
    this.node.append(hint(ABOUT), this.#log, this.#results, message, this.#clear);
    this.#log.append(...this.#turns.map((turn) => this.#turnView(turn)));
    this.#drawEnding();
    drawOnChange([bench, bench.tools], () => {
      this.#input.readOnly = bench.isBusy;
      // A label is a choice among the tools, so it has to wait until Python has listed them.
      for (const label of this.#log.querySelectorAll("button")) {
        label.disabled = bench.isBusy || !bench.tools.value;
      }
    });
  }

  /** The text stays in the box until it has been answered, so no failure can lose it. */
  async #sendMessage() {
    const message = this.#input.value;
    if (!message.trim()) return;
    const last = this.#turns.at(-1);
    const history = last && last.calls.length === 0 ? last.history : "[]";
    if (await this.#take(history, { message }, () => this.#sendMessage())) this.#input.value = "";
    this.#remember();
  }

  async #sendResults() {
    const results = [...this.#results.querySelectorAll("input")].map(({ value }) => value);
    const history = this.#turns.at(-1)?.history ?? "[]";
    if (await this.#take(history, { results }, () => this.#sendResults())) this.#input.focus();
  }

  /**
   * @param {string} history
   * @param {Said} said
   * @param {() => unknown} again
   */
  #take(history, said, again) {
    const bench = this.#bench;
    const takeTurn = async () => {
      const turn = await bench.python.ask(
        "chat",
        inputsOf(bench.project),
        bench.answerer,
        history,
        said,
      );
      // Only the last turn can be carried on.
      this.#turns = [...this.#turns.map((each) => ({ ...each, history: "" })), turn];
      this.#log.append(this.#turnView(turn));
      this.#drawEnding();
      this.#remember();
      this.#send.scrollIntoView({ block: "nearest" });
      return "";
    };
    return this.#bar.attempt("Waiting for a reply…", takeTurn, again);
  }

  /** @param {Turn} turn */
  #turnView(turn) {
    const { said, who, text, calls, problem, earlier } = turn;
    const node = make("div", { className: earlier ? "turn" : "turn first" });
    /** @type {(speaker: string, kind: string, words: string) => void} */
    const add = (speaker, kind, words) =>
      node.append(make("b", {}, speaker), make("p", { className: `said ${kind}` }, words));
    if ("message" in said) add("You", "", said.message);
    else for (const result of said.results) add("Result", "result", result);
    if (text) add("Reply", "", text);
    for (const call of calls) add("Call", "call", call.text);
    if (problem) add("Problem", "error", problem);
    const footer = controls(hint(`${who}.`));
    if ("message" in said) footer.append(this.#labelButton(said.message, turn));
    node.append(footer);
    return node;
  }

  /**
   * @param {string} request
   * @param {Turn} turn
   */
  #labelButton(request, { calls, earlier }) {
    const draft = {
      cells: { request, earlier_messages: earlier },
      right: [calls[0]?.name ?? null],
    };
    const note = make("span", { className: "hint" });
    const label = quietButton("Label this message", () => {
      this.#form.open(draft, () => setText(note, "Added to your requests."));
    });
    return make("span", {}, label, note);
  }

  /** Ask for the results of the last reply's calls, if it made any. */
  #drawEnding() {
    const calls = this.#turns.at(-1)?.calls ?? [];
    const fields = calls.map(({ name }) =>
      field(`Result of ${name}`, make("input", { autocomplete: "off", required: true })),
    );
    const send = button(calls.length === 1 ? "Send the result" : "Send the results", () => {});
    send.type = "submit";
    this.#results.replaceChildren(...fields, send);
    this.#results.hidden = calls.length === 0;
    this.#clear.hidden = this.#turns.length === 0;
  }

  #clearChat() {
    this.#turns = [];
    this.#log.replaceChildren();
    this.#input.focus();
    this.#drawEnding();
    this.#remember();
  }

  #remember() {
    remember("workbench:chat", { turns: this.#turns, draft: this.#input.value });
  }
}
