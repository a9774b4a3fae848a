// Stores what one run brings in the project that it was started in. There is no DOM in this file.
/** @import { Bench } from "./bench.js" */
/** @import { Replies, Run, StoppedRun } from "./types.js" */
import { mergeStoppedRuns } from "../page/merge.js";
import { afterRun } from "./project.js";
import { presentStateOf } from "./saved-projects.js";

const PAUSE_BEFORE_SAVING = 1000;

export class RunSaver {
  #bench;
  #target;
  /** @type {StoppedRun} What is left of the run if it ends here. */
  #soFar;
  /** Set while there are replies to save. */
  #timer = 0;

  /**
   * @param {Bench} bench Its project and its answerer may both change while the run goes on.
   * @param {number} startedAt
   * @param {boolean} afresh
   */
  constructor(bench, startedAt, afresh) {
    this.#bench = bench;
    this.#target = bench.saved;
    this.#soFar = { startedAt, answerer: bench.answerer, replies: {}, afresh };
  }

  /** Whether the run's project is still the open one. */
  get isProjectOpen() {
    return presentStateOf(this.#target).key === this.#bench.saved.key;
  }

  /** @param {Replies} replies They are saved within a second. */
  add(replies) {
    Object.assign(this.#soFar.replies, replies);
    this.#timer ||= setTimeout(() => this.saveReplies(), PAUSE_BEFORE_SAVING);
  }

  saveReplies() {
    if (!this.#timer) return;
    this.#stopTimer();
    const { unfinished } = presentStateOf(this.#target).project;
    const stopped = structuredClone(this.#soFar);
    this.#bench.change({ unfinished: mergeStoppedRuns(unfinished, [stopped]) }, this.#target);
  }

  /** @param {Run} run */
  finish(run) {
    this.#stopTimer();
    this.#bench.change(afterRun(presentStateOf(this.#target).project, run), this.#target);
  }

  #stopTimer() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}
