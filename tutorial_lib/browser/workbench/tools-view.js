// The Tools tab: the system prompt, and each tool with its description and its design faults.
/** @import { Bench } from "./bench.js" */
/** @import { Tool } from "./types.js" */
import { counted, make, setText } from "../page/dom.js";
import { DescriptionEditors } from "./description-editor.js";
import { drawOnChange, field, hint, pagedList, savedTextArea } from "./widgets.js";

const TOOLS_AT_A_TIME = 20;

export class ToolsView {
  #bench;
  #editors;
  #summary = hint();
  #filter = make("input", { type: "search" });
  #list = make("div");
  /** @type {Map<string, HTMLElement>} By the tool's name. */
  #faultLines = new Map();
  #listed = "";
  node = make("div");

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#editors = new DescriptionEditors(bench);
    const system = savedTextArea((text) => bench.change({ system: text }));
    system.node.placeholder = "Optional. It is sent with every request.";
    this.#filter.oninput = () => this.#drawList();
    this.node.append(field("System prompt", system.node), field("Find a tool", this.#filter));
    this.node.append(this.#summary, this.#list);
    drawOnChange([bench], () => system.show(bench.project.system));
    drawOnChange([bench.tools], () => this.#draw());
  }

  #draw() {
    const { tools = [], faults = [], tokens = 0 } = this.#bench.tools.value ?? {};
    const cost = `The tools add about ${tokens.toLocaleString("en")} tokens to every request.`;
    const summary = `${cost} They have ${counted(faults.length, "design fault")}.`;
    setText(this.#summary, tools.length > 0 ? summary : "No tools yet. Add them above.");
    // An edited description leaves the list as it is, so that its editor keeps the focus.
    const listed = JSON.stringify(tools);
    if (listed !== this.#listed) this.#drawList();
    this.#listed = listed;
    for (const name of this.#faultLines.keys()) this.#drawFaults(name);
  }

  #drawList() {
    const wanted = this.#filter.value.trim().toLowerCase();
    const tools = this.#bench.tools.value?.tools ?? [];
    const found = tools.filter(({ name }) => name.toLowerCase().includes(wanted));
    this.#editors.forget();
    this.#faultLines.clear();
    this.#list.replaceChildren(pagedList(found, (tool) => this.#card(tool), TOOLS_AT_A_TIME));
  }

  /** @param {Tool} tool */
  #card({ name, parameters }) {
    const signature = make("code", {}, make("b", {}, name), `(${parameters.join(", ")})`);
    const faults = make("p", { className: "faults" });
    this.#faultLines.set(name, faults);
    this.#drawFaults(name);
    const editor = this.#editors.editorOf(name);
    return make("li", { className: "card" }, make("p", {}, signature), editor, faults);
  }

  /** @param {string} name */
  #drawFaults(name) {
    const faults = this.#bench.tools.value?.faults.filter(({ tool }) => tool === name) ?? [];
    const lines = faults.map(({ kind, detail }) => `Fault: ${kind}. ${detail}`);
    this.#faultLines.get(name)?.replaceChildren(lines.join("\n"));
  }
}
