// A lesson page: joins its state to its cells, its run bar and the Python worker.
import { offerCellsToAsk } from "./ask.js";
import { CellView } from "./cell.js";
import { CheckView } from "./checklist.js";
import { runtime } from "./course.js";
import { browserSavesData, whenIdle } from "./dom.js";
import { setUpDownloads } from "./downloads.js";
import { Kernel } from "./kernel.js";
import { LessonState } from "./lesson-state.js";
import { sanitiser } from "./libraries.js";
import { LiveModel } from "./live-model.js";
import { mountAll, mountWhenApproached } from "./mounting.js";
import { setUpQuiz } from "./quiz.js";
import { RunBar } from "./run-bar.js";
import { Runner } from "./runner.js";
import * as store from "./store.js";
import { cellReport, checksReport } from "./wording.js";

/**
 * @typedef {import("./lesson-state.js").CellState} CellState
 * @typedef {import("./runner.js").Outcome} Outcome
 */

/** @param {{ id: string, slug: string, cells: import("./lesson-state.js").CellData[] }} lesson */
export function setUpLesson({ id, slug, cells }) {
  for (const question of document.querySelectorAll(".question")) {
    if (question instanceof HTMLElement) setUpQuiz(question);
  }
  const state = new LessonState(id, cells, store);
  store.watch((key) => state.storeChanged(key));
  const kernel = new Kernel();
  setUpDownloads(slug, state, kernel);
  if (!runtime) return;
  offerCellsToAsk(state);
  new LessonPage(state, kernel).open();
}

class LessonPage {
  #state;
  #kernel;
  #runner;
  #bar;
  #live;
  #cellViews;
  #checkViews;
  #runsInProgress = 0;
  #hasRun = false;
  /** @type {() => unknown} What Retry does. */
  #lastAction = () => this.#warmUp();
  /** @type {CellState | undefined} The cell that the run bar says is running. */
  #announcedCell;
  /** @type {string | undefined} The fingerprint of the code that the run bar reports on. */
  #reportedCode;

  /**
   * @param {LessonState} state
   * @param {Kernel} kernel
   */
  constructor(state, kernel) {
    this.#state = state;
    this.#kernel = kernel;
    this.#runner = new Runner(state, kernel, () => sanitiser.load());
    this.#bar = new RunBar({
      onRunAll: () => this.#runAll(),
      onStop: () => {
        this.#live.cancelDownloads();
        this.#runner.stop();
      },
      onRetry: () => this.#lastAction(),
    });
    this.#live = new LiveModel({
      state,
      kernel,
      runner: this.#runner,
      say: (text) => this.#bar.say(text),
      stopRuns: () => this.#stopRuns(),
      run: (cell) => this.#run(cell),
      follow: (work, report, opening) => this.#follow(work, report, opening),
    });
    this.#cellViews = state.cells.map(
      (cell) =>
        new CellView(
          state,
          cell,
          () => this.#run(cell),
          (download) => this.#live.download(download, cell),
        ),
    );
    this.#checkViews = new Map(
      state.checks.map((check) => [
        check,
        new CheckView(state, check, () => this.#toggleBreak(check)),
      ]),
    );
    state.onChange(() => this.#keepStatusTrue());
  }

  open() {
    for (const control of document.querySelectorAll("[data-needs-python]")) {
      control.removeAttribute("disabled");
    }
    whenIdle(() => {
      for (const view of this.#cellViews) mountWhenApproached(view);
      this.#live.addChatBoxes();
      if (browserSavesData()) this.#mountEditors();
      else this.#warmUp();
    });
  }

  /** Start Python while the learner reads. Once they run something, that run reports instead. */
  async #warmUp() {
    try {
      await Promise.all([this.#kernel.start(), sanitiser.load()]);
      if (!this.#hasRun) this.#bar.say("Python is ready.");
      this.#live.readAhead();
    } catch (error) {
      if (!this.#hasRun) this.#bar.sayFailed(error);
    }
    this.#mountEditors();
  }

  async #stopRuns() {
    if (!this.#bar.isBusy) return;
    this.#runner.stop();
    // The stopped runs make their report in this turn of the event loop.
    await new Promise((resolve) => setTimeout(resolve));
  }

  #mountEditors() {
    mountAll(this.#cellViews, () => !this.#bar.isBusy);
  }

  /** @param {CellState} cell */
  async #run(cell) {
    this.#lastAction = () => this.#run(cell);
    await this.#follow(this.#runner.run(cell), () => cellReport(this.#state, cell));
    this.#checkViews.get(cell)?.revealProblem();
  }

  async #runAll() {
    this.#lastAction = () => this.#runAll();
    await this.#follow(this.#runner.runAll(), () => checksReport(this.#state));
    for (const view of this.#checkViews.values()) view.revealProblem();
  }

  /** @param {CellState} check */
  #toggleBreak(check) {
    if (this.#state.activeBreak?.check === check) {
      this.#state.endBreak();
      // Running the last check runs them all, so every tick is about the learner's code again.
      this.#run(this.#state.checks.at(-1) ?? check);
    } else {
      this.#state.startBreak(check);
      this.#run(check);
    }
  }

  /**
   * Show that Python is busy until a run is over, and then say how it went.
   * @param {Promise<Outcome>} run
   * @param {() => string} report
   * @param {string} opening What to say until then.
   */
  async #follow(run, report, opening = "Starting Python…") {
    this.#hasRun = true;
    this.#reportedCode = undefined;
    if (this.#runsInProgress === 0) {
      this.#bar.setBusy(true);
      this.#bar.say(opening);
    }
    this.#runsInProgress += 1;
    const outcome = await run;
    this.#runsInProgress -= 1;
    if (this.#runsInProgress > 0) return;

    if (outcome.ending === "failed") {
      this.#bar.sayFailed(outcome.error);
    } else if (outcome.ending === "stopped") {
      this.#bar.say("Stopped. Your code is kept.");
      // If the new Python does not start, the next run says so.
      this.#kernel.start().catch(() => {});
    } else {
      this.#bar.say(report());
      this.#reportedCode = this.#state.fingerprint;
    }
    this.#bar.setBusy(false);
    this.#mountEditors();
  }

  #keepStatusTrue() {
    const running = this.#state.cells.find((cell) => cell.shown?.status === "running");
    if (running && running !== this.#announcedCell) this.#bar.sayRunning(running.data.label);
    this.#announcedCell = running;

    if (this.#reportedCode !== undefined && this.#reportedCode !== this.#state.fingerprint) {
      this.#reportedCode = undefined;
      this.#bar.say("The code has changed since the last run.");
    }
  }
}
