// Who answers, Run and Stop, and how far the model has come. Runs and the chat both go through it.
/** @import { Bench } from "./bench.js" */
/** @import { Answerer } from "./types.js" */
import { offer } from "../live/download-panel.js";
import { ModelPicker } from "../live/model-picker.js";
import { make, setText } from "../page/dom.js";
import { Stopped } from "../page/kernel.js";
import { isUnnamedServer } from "./project.js";
import { messageOf, Problem } from "./python.js";
import * as widgets from "./widgets.js";

const ANSWERERS = { course: "The course's model", own: "Your own server", words: "Word matching" };
const ABOUT_THE_MODEL = "It is small, and runs in this browser.";
const ABOUT_WORDS =
  "Word matching is instant, but it rewards keywords, checks no arguments and reads no system prompt.";

export class RunBar {
  #bench;
  #answerer = make("select");
  #setUp = widgets.quietButton("Set up models", () => this.#openPicker());
  /** One button is Run and Stop in turn, so that it keeps the keyboard's focus. */
  #run = widgets.mainButton("", () =>
    this.#bench.isBusy ? this.#bench.python.stop() : this.onRun(false),
  );
  #afresh = widgets.quietButton("Run afresh", () => {
    this.#run.focus();
    this.onRun(true);
  });
  #status = make("p", { role: "status" });
  #bar = make("progress", { ariaLabel: "Requests answered", hidden: true });
  #progress = widgets.hint();
  #activity = widgets.hint();
  #about = widgets.hint();
  #problem = widgets.problemLine();
  #offer = make("div", { className: "model-offer" });
  /** @type {ModelPicker | undefined} */
  #picker;
  /** @type {Answerer["own"]} */
  #ownServer;
  /** The results that the status line last spoke of, and whether they were out of date. */
  #resultsState = "";
  /** @type {(afresh: boolean) => unknown} */
  onRun = () => {};
  node = make("div", { className: "bench-bar" });
  /** What goes under the bar, and scrolls away with the page. */
  notices = make(
    "div",
    {},
    widgets.controls(this.#about, this.#setUp, this.#afresh),
    this.#problem,
    this.#offer,
  );

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#answerer.append(
      ...Object.entries(ANSWERERS).map(([kind, name]) => new Option(name, kind)),
    );
    this.#answerer.onchange = () =>
      this.#choose(/** @type {Answerer["kind"]} */ (this.#answerer.value));
    this.#setUp.dataset.do = "model"; // Ask presses it, to choose the tutor's model.
    this.#afresh.title = "Ask for every reply again, and reuse none";
    bench.python.onActivity = ({ label }) => setText(this.#activity, label);
    const who = widgets.field("Who answers", this.#answerer);
    this.node.append(widgets.controls(who, this.#run));
    this.node.append(this.#status, this.#bar, this.#progress, this.#activity);
    widgets.drawOnChange([bench], () => this.#draw());
  }

  focus() {
    this.#run.focus();
  }

  /** @param {string} text */
  say(text) {
    setText(this.#status, text);
  }

  /**
   * @param {number} share From 0 to 1.
   * @param {string} text
   */
  showProgress(share, text) {
    Object.assign(this.#bar, { hidden: false, value: share });
    setText(this.#progress, text);
  }

  /**
   * Do something that asks the answerer, and show how it ends.
   * @param {string} opening What the status line says meanwhile.
   * @param {() => Promise<string>} task Resolves to what it says afterwards.
   * @param {() => unknown} again How to start over, once a missing model has been downloaded.
   * @returns {Promise<boolean>} Whether the task was finished.
   */
  async attempt(opening, task, again) {
    const bench = this.#bench;
    if (bench.isBusy) return false;
    if (isUnnamedServer(bench.answerer)) {
      this.#openPicker();
      return false;
    }
    this.clearNotices();
    this.say(opening);
    bench.setBusy(true);
    try {
      this.say(await task());
      return true;
    } catch (error) {
      this.#showFailure(error, again);
      return false;
    } finally {
      this.#bar.hidden = true;
      setText(this.#progress, "");
      setText(this.#activity, "");
      bench.setBusy(false);
    }
  }

  /**
   * @param {unknown} error
   * @param {() => unknown} again
   */
  #showFailure(error, again) {
    if (error instanceof Stopped) {
      this.say("Stopped.");
      return;
    }
    if (error instanceof Problem && error.needsTheModel) {
      this.say(`${error.message} See below, or change who answers.`);
      const panel = offer("model", async (download) => {
        // The offer is gone if the user has moved on, perhaps to a model that charges.
        if (!(await download.start()) || !panel.isConnected) return;
        this.#run.focus();
        again();
      });
      this.#offer.replaceChildren(panel);
    } else {
      this.say("");
      setText(this.#problem, messageOf(error));
    }
    this.notices.scrollIntoView({ block: "center" });
  }

  clearNotices() {
    this.say("");
    setText(this.#problem, "");
    this.#offer.replaceChildren();
  }

  /** @param {Answerer["kind"]} kind */
  #choose(kind) {
    this.clearNotices();
    this.#bench.chooseAnswerer(kind === "own" ? { kind, own: this.#ownServer } : { kind });
  }

  #openPicker() {
    this.#picker ??= new ModelPicker(
      (choice) => {
        this.#ownServer = choice;
        this.#choose(choice ? "own" : "course");
      },
      (download) => download.start(),
    );
    this.#picker.open(this.#bench.answerer.kind === "own");
  }

  #draw() {
    const { answerer, isBusy, project, whyOutOfDate } = this.#bench;
    const resultsState = `${project.latest?.startedAt} ${whyOutOfDate}`;
    if (resultsState !== this.#resultsState && !isBusy) {
      this.say(whyOutOfDate && "The results are out of date. Press Run.");
    }
    this.#resultsState = resultsState;
    this.#answerer.value = answerer.kind;
    this.#answerer.disabled = isBusy;
    this.#setUp.disabled = isBusy;
    this.#setUp.hidden = answerer.kind === "words";
    setText(this.#run, isBusy ? "Stop" : "Run");
    // Only a server can answer the same request differently.
    const hasReplies = project.latest !== null || project.unfinished.length > 0;
    this.#afresh.hidden = isBusy || answerer.kind !== "own" || !hasReplies;
    const server = answerer.own
      ? `Your tools and requests are sent to ${answerer.own.model}, at ${answerer.own.address}.`
      : "Name your server under Set up models. Its key is never stored.";
    setText(
      this.#about,
      { course: ABOUT_THE_MODEL, own: server, words: ABOUT_WORDS }[answerer.kind],
    );
  }
}
