// Runs the evaluation, and shows its rows as they arrive.
/** @import { Bench } from "./bench.js" */
/** @import { RunBar } from "./run-bar.js" */
/** @import { News } from "./types.js" */
import { counted, make } from "../page/dom.js";
import { inputsOf, repliesOf } from "./project.js";
import { rowItem } from "./rows.js";
import { RunSaver } from "./run-saver.js";
import { Tally } from "./tally.js";

const ROWS_SHOWN = 12;

export class Running {
  #bench;
  #bar;
  #tally = new Tally();
  /** @type {RunSaver | undefined} */
  #saver;
  #rows = make("ul", { className: "items" });
  node = make("div", { hidden: true }, make("h2", {}, "Latest replies"), this.#rows);

  /**
   * @param {Bench} bench
   * @param {RunBar} bar
   */
  constructor(bench, bar) {
    this.#bench = bench;
    this.#bar = bar;
    bench.python.onNews = (news) => this.#take(news);
    addEventListener("pagehide", () => this.#saver?.saveReplies());
  }

  /** @param {boolean} afresh Whether to reuse no reply. */
  async start(afresh) {
    const bench = this.#bench;
    if (bench.isBusy) return;
    this.#tally = new Tally();
    this.#rows.replaceChildren();
    const run = async () => {
      const { project, answerer } = bench;
      const inputs = { ...inputsOf(project), startedAt: Date.now() };
      const earlier = afresh ? {} : repliesOf(project, answerer);
      const saver = new RunSaver(bench, inputs.startedAt, afresh);
      this.#saver = saver;
      try {
        saver.finish(await bench.python.ask("run", inputs, answerer, earlier));
      } finally {
        saver.saveReplies();
        this.node.hidden = true;
      }
      const score = `${this.#tally.right} of ${counted(this.#tally.total, "request")} right`;
      const where = saver.isProjectOpen ? "" : " Its project is now under Other projects.";
      return `Finished: ${score}.${where}`;
    };
    const isFinished = await this.#bar.attempt("Running…", run, () => this.start(afresh));
    if (!isFinished && this.#tally.live > 0) {
      const { done, total } = this.#tally;
      this.#bar.say(
        `Stopped at ${done} of ${total}. The replies are kept, so Run goes on from here.`,
      );
    }
  }

  /** @param {News} news */
  #take({ total, rows = [], replies, pause }) {
    const tally = this.#tally;
    if (total) tally.total = total;
    if (replies) {
      tally.addLiveReply(performance.now());
      this.#saver?.add(replies);
    }
    tally.addRows(rows);
    const shown = rows.filter((row) => !row.isHeldOut).slice(-ROWS_SHOWN);
    this.#rows.prepend(...shown.reverse().map(rowItem));
    while (this.#rows.children.length > ROWS_SHOWN) this.#rows.lastElementChild?.remove();
    this.node.hidden = this.#rows.children.length === 0;
    const waiting = pause ? ` The server is rate-limiting. Waiting ${pause} s.` : "";
    this.#bar.showProgress(tally.done / tally.total, tally.describe() + waiting);
  }
}
