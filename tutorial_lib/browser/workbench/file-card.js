// The card that takes the tools, or the requests: dropped, picked, pasted or edited as text.
/** @import { Bench } from "./bench.js" */
/** @import { Saved } from "./saved-projects.js" */
import { button, counted, make, setText } from "../page/dom.js";
import { inputsOf } from "./project.js";
import { fromBase64, messageOf, Problem, toBase64 } from "./python.js";
import { presentStateOf } from "./saved-projects.js";
import * as widgets from "./widgets.js";

const MAX_MEGABYTES = 2;
const ABOUT = {
  tools: {
    title: "Tools",
    whenEmpty: "Drop a JSON file here, in MCP, OpenAI, Anthropic, Gemini or Bedrock form.",
    example: '[{"name": "lookup_order", "description": "Finds one order by its id."}]',
  },
  requests: {
    title: "Requests",
    whenEmpty: "Drop a CSV or JSON Lines file here, with the columns request and tool.",
    example: "request,tool\nWhere is order B42?,lookup_order\nThanks,none",
  },
};

export class FileCard {
  #bench;
  #kind;
  #summary = widgets.hint();
  #note = make("p", { className: "hint", ariaLive: "polite" });
  #problem = widgets.problemLine();
  #picker = make("input", { type: "file", hidden: true });
  #edit = widgets.quietButton("Edit as text", () => this.#editAsText());
  #tryAgain = widgets.quietButton("Try again", () => this.#bench.load());
  #text = make("textarea", { rows: 12, spellcheck: false, className: "code", required: true });
  #dialog = widgets.formDialog([widgets.field("Text", this.#text)], () => this.#takeText());
  /** @type {Saved | undefined} The project whose file the dialog edits. A paste has none. */
  #edited;
  /** Text that was pasted and not taken. It is never stored, because it may hold a key. */
  #pasted = "";
  /** @type {{ file: File, from: Saved } | undefined} A refused file. It may fit the next tools. */
  #refused;
  /** @type {string | undefined} The text that the note and the problem are about. */
  #shownFile;
  /** @type {(before: Saved) => void} Called once a file has been taken in. */
  onTaken = () => {};
  node = make("fieldset", { className: "file-card" });
  dialogNode = this.#dialog.node;

  /**
   * @param {Bench} bench
   * @param {"tools" | "requests"} kind
   */
  constructor(bench, kind) {
    this.#bench = bench;
    this.#kind = kind;
    const { title, example } = ABOUT[kind];
    const choose = button("Choose a file", () => this.#picker.click());
    const paste = button("Paste", () => this.#paste());
    const buttons = widgets.controls(choose, paste, this.#edit, this.#tryAgain, this.#picker);
    this.node.append(make("legend", {}, title), this.#summary, buttons, this.#note, this.#problem);
    this.#text.placeholder = example;
    this.#text.oninput = () => {
      if (!this.#edited) this.#pasted = this.#text.value;
    };
    this.#picker.onchange = () => {
      this.#takeFiles([...(this.#picker.files ?? [])]);
      this.#picker.value = ""; // Otherwise choosing the same file again would fire no event.
    };
    this.#acceptDrops();
    widgets.drawOnChange([bench, bench[kind]], () => this.#draw());
  }

  /**
   * Try the refused file again, unless the user has moved on to another project or another file.
   * @param {Saved} before The project as it was just before its tools changed.
   */
  retry(before) {
    if (!this.#refused) return;
    const { file, from } = this.#refused;
    this.#refused = undefined;
    const hasTheSameFile = from.project[this.#kind]?.text === before.project[this.#kind]?.text;
    if (from.id === before.id && hasTheSameFile) this.#takeFiles([file]);
  }

  #acceptDrops() {
    const { node } = this;
    node.ondragover = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      node.classList.add("under-a-file");
    };
    node.ondragleave = () => node.classList.remove("under-a-file");
    node.ondrop = (event) => {
      node.classList.remove("under-a-file");
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#takeFiles([...event.dataTransfer.files]);
    };
  }

  /** @param {File[]} files */
  async #takeFiles(files) {
    if (files.length === 0) return;
    try {
      if (files.length > 1) throw new Problem("Drop one file on Tools, and one on Requests.");
      await this.#take(files[0]);
    } catch (error) {
      this.#refused = files.length === 1 ? { file: files[0], from: this.#bench.saved } : undefined;
      setText(this.#problem, `${messageOf(error)}\nNothing was changed.`);
    }
  }

  #paste() {
    this.#edited = undefined;
    this.#text.value = this.#pasted;
    this.#dialog.open(`Paste ${this.#kind}`, `Use these ${this.#kind}`);
  }

  async #editAsText() {
    const { python, saved, project, answerer } = this.#bench;
    let text = project[this.#kind]?.text ?? "";
    try {
      if (this.#kind === "tools" && Object.keys(project.descriptions).length > 0) {
        text = await fromBase64(await python.ask("export", project, answerer, "tools.json")).text();
      }
    } catch (error) {
      setText(this.#problem, messageOf(error));
      return;
    }
    this.#edited = saved;
    this.#text.value = text;
    this.#dialog.open(`Edit ${this.#kind}`, "Save");
  }

  async #takeText() {
    const name = this.#edited?.project[this.#kind]?.name ?? `pasted ${this.#kind}`;
    await this.#take(new File([this.#text.value], name), this.#edited);
    if (!this.#edited) this.#pasted = "";
  }

  /**
   * @param {File} file
   * @param {Saved} [edited] The project to change in place. Without one, no file is overwritten.
   */
  async #take(file, edited) {
    const bench = this.#bench;
    setText(this.#problem, "");
    if (bench.isBusy) throw new Problem("A model is being asked. Wait for it, or press Stop.");
    if (file.size > MAX_MEGABYTES * 1e6) {
      const advice = "toolcourse eval takes larger files.";
      throw new Problem(`${file.name} is over the Workbench's ${MAX_MEGABYTES} MB. ${advice}`);
    }
    setText(this.#note, `Reading ${file.name}…`);
    const target = presentStateOf(edited ?? bench.saved);
    const { changes, warnings } = await this.#read(file, target, Boolean(edited)).finally(() =>
      setText(this.#note, ""),
    );
    const before = presentStateOf(target);
    const replacesAFile = !edited && before.project[this.#kind] !== null;
    if (replacesAFile) bench.open({ ...before.project, ...changes });
    else bench.change(changes, before);
    const kept = replacesAFile ? " What was here before is under Other projects." : "";
    setText(this.#note, [`Read ${file.name}.${kept}`, ...warnings].join("\n"));
    this.#refused = undefined;
    this.onTaken(before);
  }

  /**
   * @param {File} file
   * @param {Saved} target
   * @param {boolean} isAnEdit
   */
  async #read(file, { project }, isAnEdit) {
    const { python } = this.#bench;
    const [inputs, bytes] = [inputsOf(project), await toBase64(file)];
    if (this.#kind === "tools") return python.ask("readTools", inputs, file.name, bytes, isAnEdit);
    return python.ask("readRequests", inputs, file.name, bytes);
  }

  #draw() {
    const { project, isBusy, tools, requests } = this.#bench;
    const file = project[this.#kind];
    const { problem, isPythonsFault } = this.#bench[this.#kind];
    const count = this.#kind === "tools" ? tools.value?.tools.length : requests.value?.length;
    const contents = count ? counted(count, this.#kind.slice(0, -1)) : "reading…";
    const advice = `These ${this.#kind} cannot be used. Add others, or edit them.`;
    const trouble = isPythonsFault ? problem : `${advice}\n${problem}`;
    const summary = file && (problem ? trouble : `${file.name}: ${contents}`);
    setText(this.#summary, summary ?? ABOUT[this.#kind].whenEmpty);
    this.#summary.className = file && problem ? "problem" : "hint";
    if (file?.text !== this.#shownFile) {
      this.#shownFile = file?.text;
      setText(this.#note, "");
      setText(this.#problem, "");
    }
    this.node.classList.toggle("empty", !file);
    this.node.disabled = isBusy;
    this.#edit.hidden = !file;
    this.#tryAgain.hidden = !isPythonsFault;
  }
}
