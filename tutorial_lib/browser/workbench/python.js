// The page's side of in_page/workbench/actions.py.
/** @import { Activity } from "../types/messages.js" */
/** @import { Actions, News } from "./types.js" */
import { Kernel, Stopped } from "../page/kernel.js";

/** Something that went wrong, in words for the user. */
export class Problem extends Error {
  needsTheModel = false;
  /** Whether Python failed. If so, the user's files are not at fault, and a new try may succeed. */
  isPythonsFault = false;
}

export class Python {
  #kernel = new Kernel();
  /** @type {(news: News) => void} */
  onNews = () => {};
  /** @type {(activity: Activity) => void} */
  onActivity = () => {};

  /** Start Python ahead of need. If that fails, the first action tries again and says so. */
  warmUp() {
    this.#kernel.start().catch(() => {});
  }

  stop() {
    this.#kernel.stop();
    this.warmUp();
  }

  /**
   * Rejects with `Stopped`, or with a `Problem`.
   * @template {keyof Actions} Name
   * @param {Name} action
   * @param {Parameters<Actions[Name]>} data
   * @returns {Promise<ReturnType<Actions[Name]>>}
   */
  async ask(action, ...data) {
    let reply;
    try {
      reply = await this.#kernel.workbench(action, JSON.stringify(data), (output) => {
        if (output.news) this.onNews(JSON.parse(output.news));
        if (output.activity) this.onActivity(output.activity);
      });
    } catch (error) {
      if (error instanceof Stopped) throw error;
      const crash = new Problem(
        "Python did not load, or it crashed. Your work is kept. Try again.",
      );
      throw Object.assign(crash, { isPythonsFault: true });
    }
    const { answer, problem, ...cause } = JSON.parse(reply);
    if (problem !== undefined) throw Object.assign(new Problem(problem), cause);
    return answer;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Problem("The browser could not read that file."));
    reader.readAsDataURL(blob);
  });
}

/** @param {string} text */
export function fromBase64(text) {
  return new Blob([Uint8Array.from(atob(text), (character) => character.charCodeAt(0))]);
}
