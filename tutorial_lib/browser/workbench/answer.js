// An answer of Python's, which is asked for again whenever what it depends on changes.
import { Stopped } from "../page/kernel.js";
import { messageOf, Problem } from "./python.js";

/**
 * Fires "asking" when its value has become out of date, and "change" when a new one has come.
 * @template Value
 */
export class Answer extends EventTarget {
  /** @type {Value | undefined} */
  value;
  problem = "";
  /** Whether the problem is a failure of Python's, and says nothing about what was asked. */
  isPythonsFault = false;
  #dependsOn;
  #ask;
  /** @type {unknown[] | undefined} */
  #askedFor;
  #isAsking = false;

  /**
   * @param {() => unknown[]} dependsOn
   * @param {() => Promise<Value> | undefined} ask
   */
  constructor(dependsOn, ask) {
    super();
    this.#dependsOn = dependsOn;
    this.#ask = ask;
  }

  /** Ask if the value is out of date, or if Python failed the last time. */
  update() {
    if (this.isPythonsFault && !this.#isAsking) this.#askedFor = undefined;
    return this.#askIfOutOfDate();
  }

  async #askIfOutOfDate() {
    const parts = this.#dependsOn();
    const isCurrent = parts.every((part, index) => part === this.#askedFor?.[index]);
    if (this.#isAsking || (this.#askedFor && isCurrent)) return;
    this.#askedFor = parts;
    this.#isAsking = true;
    this.dispatchEvent(new Event("asking"));
    try {
      this.value = await this.#ask();
      this.problem = "";
      this.isPythonsFault = false;
    } catch (error) {
      if (error instanceof Stopped) {
        this.#askedFor = undefined;
      } else {
        this.value = undefined;
        this.problem = messageOf(error);
        this.isPythonsFault = error instanceof Problem && error.isPythonsFault;
      }
    }
    this.#isAsking = false;
    this.dispatchEvent(new Event("change"));
    this.#askIfOutOfDate();
  }
}
