// The Results tab: the score, what changed since the baseline, and each miss with its descriptions.
/** @import { Bench } from "./bench.js" */
/** @import { Results, Row } from "./types.js" */
import { counted, make, setText } from "../page/dom.js";
import { DescriptionEditors } from "./description-editor.js";
import { isSameAnswerer } from "./project.js";
import { rowItem } from "./rows.js";
import { drawOnChange, hint, pagedList } from "./widgets.js";

const PAIRS_AT_A_TIME = 8;
const ROWS_AT_A_TIME = 10;
const NOTHING_IN_COMMON = "The two runs share no request, so they cannot be compared.";

export class ResultsView {
  #bench;
  #editors;
  #outOfDate = make("p", { className: "notice" });
  #content = make("div", { className: "results" });
  #keepsBaseline = make("input", { type: "checkbox" });
  node = make("div");

  /**
   * @param {Bench} bench
   * @param {HTMLElement} arrivingRows
   */
  constructor(bench, arrivingRows) {
    this.#bench = bench;
    this.#editors = new DescriptionEditors(bench);
    this.#keepsBaseline.onchange = () =>
      bench.change({ keepsBaseline: this.#keepsBaseline.checked });
    this.node.append(arrivingRows, this.#outOfDate, this.#content);
    bench.results.addEventListener("asking", () => {
      this.#content.replaceChildren(hint("Loading your results…"));
    });
    drawOnChange([bench.results], () => this.#drawResults());
    drawOnChange([bench], () => this.#drawState());
  }

  #drawState() {
    const { whyOutOfDate, project } = this.#bench;
    setText(this.#outOfDate, whyOutOfDate);
    this.#outOfDate.hidden = !whyOutOfDate;
    this.#content.classList.toggle("out-of-date", whyOutOfDate !== "");
    this.#keepsBaseline.checked = project.keepsBaseline;
  }

  #drawResults() {
    const { results } = this.#bench;
    this.#editors.forget();
    if (!results.value) {
      this.#content.replaceChildren(hint(results.problem || "No results yet."));
      return;
    }
    const found = results.value;
    this.#content.replaceChildren(
      score(found),
      ...this.#comparison(found),
      ...rowSection("Not scored", found.notScored),
      ...this.#misses(found),
      ...faults(found),
    );
  }

  /** @param {Results} results */
  #comparison({ comparison, fixed, broken }) {
    const { latest, baseline } = this.#bench.project;
    if (!latest || !baseline) return [];
    const when = new Date(baseline.startedAt).toLocaleString();
    const isOneAnswerer = isSameAnswerer(latest.answerer, baseline.answerer);
    const keep = "Keep this baseline for later runs";
    return [
      make("h2", {}, "Against the baseline"),
      make("p", { className: "lead" }, comparison ?? NOTHING_IN_COMMON),
      hint(
        `The baseline is your run of ${when}.${isOneAnswerer ? "" : " Who answers has changed since."}`,
      ),
      make("label", { className: "option" }, this.#keepsBaseline, keep),
      ...rowSection("Broken", broken, "h3"),
      ...rowSection("Fixed", fixed, "h3"),
    ];
  }

  /** @param {Results} results */
  #misses({ misses }) {
    const count = misses.reduce((sum, { rows }) => sum + rows.length, 0);
    const heading = make("h2", {}, `Misses: ${count || "none"}`);
    if (count === 0) return [heading];
    return [
      heading,
      hint("Edit a description here, and run again to see what that fixes and breaks."),
      pagedList(misses, (pair) => this.#pair(pair), PAIRS_AT_A_TIME),
    ];
  }

  /** @param {Results["misses"][number]} pair */
  #pair({ needed, chosen, rows }) {
    /** @type {(role: string, name: string | null) => HTMLElement} */
    const side = (role, name) => {
      const title = make("p", {}, make("b", {}, role), " ", make("code", {}, name ?? "no tool"));
      return make("div", {}, title, name === null ? "" : this.#editors.editorOf(name));
    };
    const sides =
      needed === chosen
        ? [side("Right tool, wrong call", needed)]
        : [side("Needed", needed), side("Chosen", chosen)];
    const descriptions = make("div", { className: "side-by-side" }, ...sides);
    return make(
      "li",
      { className: "card" },
      descriptions,
      pagedList(rows, rowItem, ROWS_AT_A_TIME, 4),
    );
  }
}

/** @param {Results} results */
function score({ score, who, accuracy, interval: [low, high], splits, heldOut, notScoredCount }) {
  const gauge = make("div", { className: "gauge", ariaHidden: "true" });
  for (const [name, share] of Object.entries({ accuracy, low, high })) {
    gauge.style.setProperty(`--${name}`, `${share * 100}%`);
  }
  const node = make("div", { className: "card score" }, make("h2", {}, score), gauge, hint(who));
  if (notScoredCount) {
    node.append(hint(`The figures leave out ${notScoredCount} that could not be scored.`));
  }
  if (splits.length > 0) {
    const terms = splits.flatMap(({ name, score, change }) => [
      make("dt", {}, name),
      make("dd", {}, score, change && hint(change)),
    ]);
    node.append(make("dl", {}, ...terms));
  }
  if (heldOut) {
    const why = "so that you do not tune on them";
    node.append(hint(`The lists below leave out ${counted(heldOut, "held-out request")}, ${why}.`));
  }
  return node;
}

/**
 * @param {string} title
 * @param {Row[]} rows
 * @param {"h2" | "h3"} level
 */
function rowSection(title, rows, level = "h2") {
  if (rows.length === 0) return [];
  return [make(level, {}, `${title}: ${rows.length}`), pagedList(rows, rowItem, ROWS_AT_A_TIME)];
}

/** @param {Results} results */
function faults({ faults, untested }) {
  const all = [
    ...faults,
    ...untested.map((tool) => ({ tool, kind: "untested", detail: "No request needs it." })),
  ];
  /** @param {import("./types.js").Fault} fault */
  const item = ({ tool, kind, detail }) =>
    make("li", { className: "fault" }, make("code", {}, tool), ` ${kind}. ${detail}`);
  const title = untested.length > 0 ? "Design faults and untested tools" : "Design faults";
  return [
    make("h2", {}, `${title}: ${all.length || "none"}`),
    pagedList(all, item, ROWS_AT_A_TIME),
  ];
}
