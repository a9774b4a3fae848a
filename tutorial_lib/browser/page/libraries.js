// Loads CodeMirror and DOMPurify from the runtime. Reading never waits for them.
import { runtime } from "./course.js";

/** @typedef {typeof import("../toolchain/codemirror.js")} CodeMirror */

/** @template Module */
class Library {
  #address;
  /** @type {Promise<Module> | undefined} */
  #loading;
  /** @type {Module | undefined} */
  #loaded;

  /** @param {string} file */
  constructor(file) {
    this.#address = `../../${runtime}/${file}`;
  }

  /** Load it, or try again if the last attempt failed. */
  load() {
    // A browser remembers a failed import by its address, so each new attempt needs a new one.
    const tryAgain = () => this.#import(`${this.#address}?${Date.now()}`);
    this.#loading = this.#loading ? this.#loading.catch(tryAgain) : this.#import(this.#address);
    return this.#loading;
  }

  /** For code that runs only after `load` has succeeded. */
  get loaded() {
    if (!this.#loaded) throw new Error(`${this.#address} has not loaded.`);
    return this.#loaded;
  }

  /** @param {string} address */
  async #import(address) {
    /** @type {Module} */
    const module = await import(address);
    this.#loaded = module;
    return module;
  }
}

/** @type {Library<CodeMirror>} */
export const codeMirror = new Library("codemirror.js");
/** @type {Library<typeof import("../toolchain/dompurify.js")>} */
export const sanitiser = new Library("dompurify.js");
