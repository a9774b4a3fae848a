// Sends the visitor's request from the home page to the shop's agent, on the course's model.
/** @import { Result } from "../page/lesson-state.js" */
import { find, setText } from "../page/dom.js";
import { Kernel, Stopped } from "../page/kernel.js";
import { sanitiser } from "../page/libraries.js";
import { OutputArea } from "../page/output.js";
import { newTurn, takeTurn } from "./chat-turn.js";
import { downloads } from "./download.js";

const OPEN_A_CHAT = `
from tutorial_lib.course import chat, course_model
from tutorial_lib.course.home_demo import shop_agent

await chat(shop_agent(course_model()))`;

export class HomeDemo {
  #kernel = new Kernel();
  #input;
  #status;
  #stop;
  #output;
  /** @type {Result} */
  #recorded = { ...newTurn("").result, status: "stored" };
  #isBusy = false;

  /** @param {HTMLElement} place */
  constructor(place) {
    this.#input = /** @type {HTMLInputElement} */ (find(place, "input"));
    this.#status = find(place, "[role=status]");
    this.#stop = find(place, "[data-do=stop]");
    this.#stop.onclick = () => {
      this.#kernel.stop();
      this.#input.focus();
    };
    this.#output = new OutputArea(find(place, ".output"), this.#recorded, async (download) => {
      if (await download.start()) this.send();
    });
  }

  async send() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      setText(this.#status, await this.#answer(this.#input.value));
    } catch (error) {
      const failed = "Python did not load, or it crashed. Send your request again.";
      setText(this.#status, error instanceof Stopped ? "Stopped." : failed);
    }
    this.#stop.hidden = true;
    this.#isBusy = false;
  }

  /**
   * Resolves to what the status line should then say.
   * @param {string} request
   */
  async #answer(request) {
    if (request === this.#input.defaultValue) {
      this.#output.draw(this.#recorded);
      return "That is the recorded request. Change it to ask the model live.";
    }
    const turn = newTurn(request);
    if (!(await downloads.model.check())) {
      this.#output.draw({ ...turn.result, outputs: [{ needs: "model" }], status: "raised" });
      return "Your request needs a live model.";
    }
    setText(this.#status, "Starting Python…");
    this.#stop.hidden = false;
    await Promise.all([this.#kernel.start(), sanitiser.load()]);
    await this.#kernel.run({ source: OPEN_A_CHAT, label: "home" }, () => {});
    setText(this.#status, "Waiting for the agent…");
    const isAnswered = await takeTurn(this.#kernel, turn, () => this.#output.draw(turn.result));
    return isAnswered ? "The agent has answered." : "Your request got no answer.";
  }
}
