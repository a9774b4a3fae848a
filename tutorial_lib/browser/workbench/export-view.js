// The Export tab: the files to download, and the commands that take them.
/** @import { Bench } from "./bench.js" */
/** @import { Tabs } from "./tabs.js" */
/** @import { Exports } from "./types.js" */
import { button, make, saveBlob, setText } from "../page/dom.js";
import { Answer } from "./answer.js";
import { isUnnamedServer } from "./project.js";
import { fromBase64, messageOf } from "./python.js";
import * as widgets from "./widgets.js";

const ARCHIVE = "workbench.zip";
/** @type {Record<string, string>} */
const ABOUT_FILES = {
  "tools.json": "Your tools, with the descriptions as you have edited them.",
  "requests.csv": "Your labelled requests.",
  "requests.jsonl": "Your labelled requests. CSV could not hold one of them exactly.",
  "system.txt": "Your system prompt.",
  "report.html": "The latest run, as a page to read or to share.",
  "report.json": "The latest run, in the form that --baseline takes.",
  "baseline.json": "The run that the latest is compared with.",
  "replies.jsonl": "The latest run's replies, in the form that --recording takes.",
};
const ABOUT_ROUNDING =
  "The course's model rounds its numbers differently in a terminal, so a few replies differ " +
  "from this page's. Run this once, so that CI compares like with like.";
const ABOUT_REPLAYING =
  "It scores this page's replies. Leave out --recording to ask the model again.";
const ABOUT_ANSWERERS = {
  course: "The course's model is small, so score the model that you will ship too.",
  own: "If the server needs a key, set TOOLCOURSE_API_KEY.",
  words: "Word matching rewards keywords, so do not gate CI on it. Run with a model first.",
};

export class ExportView {
  #bench;
  /** @type {Answer<Exports>} */
  #exports;
  #outOfDate = make("p", { className: "notice" });
  #problem = widgets.problemLine();
  #content = make("fieldset");
  node = make("div", {}, this.#outOfDate, this.#content, this.#problem);

  /**
   * @param {Bench} bench
   * @param {Tabs} tabs
   */
  constructor(bench, tabs) {
    this.#bench = bench;
    const dependsOn = () => {
      const { tools, requests, system, latest } = bench.project;
      return [
        tools?.text,
        requests?.text,
        system,
        latest?.startedAt,
        JSON.stringify(this.#answerer),
      ];
    };
    this.#exports = new Answer(dependsOn, () =>
      bench.project.tools ? bench.python.ask("exports", bench.project, this.#answerer) : undefined,
    );
    this.#exports.addEventListener("change", () => this.#drawExports());
    widgets.drawOnChange([bench, tabs], () => {
      if (tabs.shown === "Export") this.#exports.update();
      const { whyOutOfDate, isBusy } = bench;
      setText(
        this.#outOfDate,
        whyOutOfDate && `${whyOutOfDate} Run again before you export a report.`,
      );
      this.#outOfDate.hidden = !whyOutOfDate;
      this.#content.disabled = isBusy;
    });
  }

  /** The command names whoever answered the report, so that the two can be compared. */
  get #answerer() {
    const { project, answerer } = this.#bench;
    if (project.latest) return project.latest.answerer;
    return isUnnamedServer(answerer) ? { kind: /** @type {const} */ ("course") } : answerer;
  }

  #drawExports() {
    const { value, problem, isPythonsFault } = this.#exports;
    if (!value) {
      this.#content.replaceChildren(widgets.hint(problem || "There is nothing to export yet."));
      if (isPythonsFault) this.#content.append(button("Try again", () => this.#bench.load()));
      return;
    }
    const items = value.names.map((name) => {
      const download = button(`Download ${name}`, () => this.#download(name));
      return make("li", { className: "with-buttons" }, widgets.hint(ABOUT_FILES[name]), download);
    });
    this.#content.replaceChildren(
      widgets.mainButton("Download all", () => this.#download(ARCHIVE)),
      make("ul", { className: "items" }, ...items),
      ...this.#command(
        "This comparison in a terminal",
        value.toCompare,
        value.forABaseline ? ABOUT_REPLAYING : "",
      ),
      ...this.#command("A baseline for CI", value.forABaseline, ABOUT_ROUNDING),
      ...this.#command("The command for CI", value.forCi, ABOUT_ANSWERERS[this.#answerer.kind]),
    );
  }

  /**
   * @param {string} title
   * @param {string | undefined} command
   * @param {string} advice
   */
  #command(title, command, advice) {
    if (!command) return [];
    const text = make("p", { className: "command" }, command);
    const note = make("span", { className: "hint", ariaLive: "polite" });
    const copy = button("Copy", async () => {
      try {
        await navigator.clipboard.writeText(command);
        setText(note, "Copied.");
      } catch {
        getSelection()?.selectAllChildren(text);
        setText(note, "The browser refused. The command is selected, so copy it yourself.");
      }
    });
    copy.ariaLabel = `Copy: ${title}`;
    return [make("h2", {}, title), text, widgets.controls(copy, note), widgets.hint(advice)];
  }

  /** @param {string} name */
  async #download(name) {
    const { python, project } = this.#bench;
    setText(this.#problem, "");
    try {
      saveBlob(name, fromBase64(await python.ask("export", project, this.#answerer, name)));
    } catch (error) {
      setText(this.#problem, messageOf(error));
    }
  }
}
