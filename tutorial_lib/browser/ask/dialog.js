// The Ask dialog. The search and the tutor are Python: the same code as `toolcourse ask`.
/** @import { Question } from "../types/messages.js" */
/** @import { Asked } from "./results.js" */
import { downloads } from "../live/download.js";
import { recall, remember } from "../live/tab-memory.js";
import { unfold } from "../page/ask.js";
import { button, make, setText } from "../page/dom.js";
import { Kernel } from "../page/kernel.js";
import { pageContent } from "../page/theme.js";
import { meaningOffer } from "./meaning-offer.js";
import { resultsOf, summaryOf } from "./results.js";
import { TutorControls } from "./tutor-controls.js";

/** As in ask/search.py. */
const LONGEST_QUESTION = 500;
const SLOW_AFTER_MS = 4000;

/** @type {AskDialog | undefined} */
let dialog;

/** @param {string} typed What the learner has typed since they pressed the button. */
export function openAsk(typed) {
  dialog ??= new AskDialog();
  dialog.open(typed);
}

/** @param {boolean} isAskOpen */
function markHistory(isAskOpen) {
  history.replaceState({ ...history.state, isAskOpen }, "");
}

class AskDialog {
  /** A Python of its own, so that a running cell does not hold it up, and Stop does not end it. */
  #kernel = new Kernel();
  #input = make("input", {
    id: "ask-question",
    required: true,
    pattern: ".*\\S.*",
    maxLength: LONGEST_QUESTION,
    autocomplete: "off",
    enterKeyHint: "search",
    placeholder: "Type a question",
  });
  #tutor = new TutorControls(() => this.#askTheTutor());
  #status = make("p", { className: "ask-status", ariaLive: "polite" });
  #stop = button("Stop the tutor", () => this.#stopByRequest());
  #results = make("div", { className: "answers" });
  #node = make("dialog", { className: "ask", ariaLabel: "Ask" });
  /** @type {Question | undefined} The question that is being answered. */
  #waitingFor;

  constructor() {
    const form = make(
      "form",
      {},
      make("label", { htmlFor: this.#input.id }, "Ask the course"),
      this.#input,
      make("button", { className: "action main" }, "Ask"),
      this.#tutor.node,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#ask({});
    };
    const close = button("Close", () => this.#node.close());
    close.classList.add("quiet", "close");
    this.#stop.hidden = true;
    const offer = meaningOffer(() => this.#searchAgain());
    this.#node.append(close, form, this.#status, this.#stop, this.#results, offer);
    this.#node.append(this.#tutor.modelChoice);
    this.#node.onclose = () => markHistory(false);
    this.#results.onclick = (event) => this.#closeForLinkWithinPage(event);
    addEventListener("popstate", () => history.state?.isAskOpen || this.#node.close());
    pageContent().append(this.#node);

    /** @type {Asked | null} */
    const earlier = recall("ask");
    if (earlier) {
      this.#input.value = earlier.question;
      this.#show(earlier);
    }
  }

  /** @param {string} typed */
  open(typed) {
    if (this.#node.open) return;
    this.#tutor.update();
    this.#node.showModal();
    this.#input.focus();
    if (typed) this.#input.value = typed;
    else this.#input.select();
    markHistory(true);
    // Python starts while the learner types. If it fails, their question tries again and says so.
    this.#kernel.start().catch(() => {});
  }

  #askTheTutor() {
    if (this.#input.reportValidity()) this.#ask(this.#tutor.whatToSend());
  }

  #searchAgain() {
    if (this.#input.checkValidity() && !this.#waitingFor?.model) this.#ask({});
  }

  /** @param {Pick<Question, "model" | "work">} forTheTutor Empty for a search. */
  async #ask(forTheTutor) {
    this.#stopTheTutor();
    const question = { text: this.#input.value, byMeaning: false, ...forTheTutor };
    const model = question.model?.model;
    this.#waitingFor = question;
    this.#results.replaceChildren();
    this.#stop.hidden = !model;
    setText(this.#status, model ? `Waiting for ${model}…` : "Searching…");

    question.byMeaning = await downloads.embedder.check();
    if (question !== this.#waitingFor) return;
    const slowTimer = setTimeout(() => this.#explainTheWait(question), SLOW_AFTER_MS);
    const result = await this.#kernel.ask(question).catch(() => undefined);
    clearTimeout(slowTimer);
    if (question !== this.#waitingFor) return;
    this.#endWaiting();
    if (result) {
      const asked = { ...result, question: question.text, model };
      remember("ask", asked);
      this.#show(asked);
    } else {
      // Python remembers an import that failed, so the next question gets a new one.
      this.#kernel.stop();
      setText(this.#status, "The search did not load. Ask again to retry.");
    }
  }

  /** @param {Question} question */
  #explainTheWait(question) {
    if (question !== this.#waitingFor || question.model || !question.byMeaning) return;
    setText(this.#status, "Still searching. The first search by meaning can take half a minute.");
  }

  /** @param {Asked} asked */
  #show(asked) {
    setText(this.#status, summaryOf(asked));
    this.#results.replaceChildren(...resultsOf(asked));
  }

  #stopByRequest() {
    this.#stopTheTutor();
    this.#endWaiting();
    setText(this.#status, "Stopped.");
  }

  /** Ending Python also closes its request to the model. */
  #stopTheTutor() {
    if (this.#waitingFor?.model) this.#kernel.stop();
  }

  #endWaiting() {
    this.#waitingFor = undefined;
    if (document.activeElement === this.#stop) this.#input.focus();
    this.#stop.hidden = true;
  }

  /** @param {MouseEvent} event */
  #closeForLinkWithinPage({ target, ctrlKey, metaKey, shiftKey }) {
    const opensElsewhere = ctrlKey || metaKey || shiftKey;
    if (!(target instanceof HTMLAnchorElement) || opensElsewhere) return;
    if (target.pathname !== location.pathname) return;
    this.#node.close();
    unfold(target.hash);
  }
}
