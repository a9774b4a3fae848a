// The dialog behind the Model button: the course's model, or a server of the learner's choice.
/** @import { OwnModel } from "../types/messages.js" */
/** @import { Download } from "./download.js" */
import { button, find, make, setText } from "../page/dom.js";
import { downloads } from "./download.js";
import { downloadPanel } from "./download-panel.js";
import { forgetServer, holdsKeyFor, useServer } from "./own-server.js";
import { recall, remember } from "./tab-memory.js";

const COURSE_MODEL = "The course's model";
/** @type {Record<string, Omit<OwnModel, "model">>} */
const PRESETS = {
  Ollama: { api: "openai-chat", address: "http://localhost:11434/v1" },
  "LM Studio": { api: "openai-chat", address: "http://localhost:1234/v1" },
  OpenAI: { api: "openai-responses", address: "https://api.openai.com/v1" },
  Anthropic: { api: "anthropic", address: "https://api.anthropic.com" },
  Gemini: {
    api: "openai-chat",
    address: "https://generativelanguage.googleapis.com/v1beta/openai",
  },
  "Another Chat Completions server": { api: "openai-chat", address: "" },
};
const ABOUT_THE_KEY =
  "The key goes only to this address. Python cannot read it, and it is not stored, so each " +
  "page asks again. Every request to the model uses it, and hosted models charge.";

/** @param {Partial<HTMLInputElement>} properties */
function textField(properties) {
  const exactText = { autocomplete: /** @type {const} */ ("off"), autocapitalize: "none" };
  return make("input", { ...exactText, spellcheck: false, ...properties });
}

/**
 * If one cause rules out both models, only the first panel is shown, so that it is said once.
 * @param {(download: Download) => unknown} onDownload
 */
function panelsOfBothModels(onDownload) {
  const { model, embedder } = downloads;
  /** @param {Download} download */
  const panelOf = (download) =>
    downloadPanel(download, {
      start: () => onDownload(download),
      onceDownloaded: { label: `Remove ${download.about.noun}`, act: () => download.remove() },
    });
  const [first, second] = [panelOf(model), make("div", {}, panelOf(embedder))];
  const hideRepeat = () => {
    const cause = model.status?.problem?.message;
    second.hidden = cause !== undefined && cause === embedder.status?.problem?.message;
  };
  model.addEventListener("change", hideRepeat);
  embedder.addEventListener("change", hideRepeat);
  return [first, second];
}

export class ModelPicker {
  #onChoose;
  #who = make(
    "select",
    {},
    ...[COURSE_MODEL, ...Object.keys(PRESETS)].map((name) => new Option(name)),
  );
  #address = textField({ inputMode: "url" });
  #model = textField({});
  #key = textField({ type: "password" });
  #problem = make("p", { className: "problem", ariaLive: "polite" });
  #ownFields = make(
    "div",
    {},
    make("label", {}, "Address", this.#address),
    make("label", {}, "Model name", this.#model),
    make("label", {}, "Key, if the server needs one", this.#key),
    make("p", {}, ABOUT_THE_KEY),
  );
  #courseFields;
  #dialog = make("dialog", { className: "model-picker", ariaLabel: "Model" });
  /** The preset that answers now. */
  #inUse = COURSE_MODEL;

  /**
   * @param {(choice: OwnModel | undefined, hasNewKey: boolean) => void} onChoose
   * @param {(download: Download) => unknown} onDownload
   */
  constructor(onChoose, onDownload) {
    this.#onChoose = onChoose;
    const about =
      "The course's own requests get its recorded replies. Once you edit, it answers live.";
    this.#courseFields = make("div", {}, make("p", {}, about), ...panelsOfBothModels(onDownload));
    const form = make(
      "form",
      { onsubmit: (event) => this.#submit(event) },
      make("label", {}, "Who answers", this.#who),
      this.#courseFields,
      this.#ownFields,
      this.#problem,
      make("button", { className: "action main" }, "Use this model"),
      button("Close", () => this.#dialog.close()),
    );
    this.#who.onchange = () => this.#fillIn();
    this.#address.oninput = () => this.#describeKey();
    this.#dialog.onclose = () => {
      this.#key.value = "";
    };
    this.#dialog.append(form);
    find(document, "article").append(this.#dialog);
  }

  /** @param {boolean} wantsAServer Whether to start on a server, even if none is in use yet. */
  open(wantsAServer = false) {
    const needsAServer = wantsAServer && this.#inUse === COURSE_MODEL;
    this.#who.value = needsAServer ? (recall("model:last") ?? "Ollama") : this.#inUse;
    this.#fillIn();
    for (const download of Object.values(downloads)) download.check();
    this.#dialog.showModal();
  }

  #fillIn() {
    const who = this.#who.value;
    /** @type {Partial<OwnModel>} */
    const { address = "", model = "" } = recall(`model:${who}`) ?? PRESETS[who] ?? {};
    this.#address.value = address;
    this.#model.value = model;
    // A key that was typed for one vendor must not go to the next.
    this.#key.value = "";
    this.#describeKey();
    this.#courseFields.hidden = who !== COURSE_MODEL;
    this.#ownFields.hidden = who === COURSE_MODEL;
    setText(this.#problem, "");
  }

  #describeKey() {
    this.#key.placeholder = holdsKeyFor(this.#address.value) ? "Leave empty to keep your key" : "";
  }

  /** @param {Event} event */
  #submit(event) {
    event.preventDefault();
    const who = this.#who.value;
    let choice;
    try {
      if (who === COURSE_MODEL) forgetServer();
      else choice = this.#useOwnServer(who);
    } catch (error) {
      setText(this.#problem, Object(error).message);
      return;
    }
    this.#inUse = who;
    this.#onChoose(choice, this.#key.value !== "");
    this.#key.value = "";
    this.#dialog.close();
  }

  /** @param {string} who */
  #useOwnServer(who) {
    const typed = { ...PRESETS[who], address: this.#address.value, model: this.#model.value };
    const choice = useServer(typed, this.#key.value);
    remember(`model:${who}`, choice);
    remember("model:last", who);
    return choice;
  }
}
