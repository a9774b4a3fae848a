// Puts the Workbench's page together.
import { runtime } from "../page/course.js";
import { browserSavesData, button, make, setText } from "../page/dom.js";
import { Bench } from "./bench.js";
import { ChatView } from "./chat-view.js";
import { ExportView } from "./export-view.js";
import { FileCard } from "./file-card.js";
import { otherProjectsView } from "./other-projects.js";
import { NO_PROJECT } from "./project.js";
import { messageOf } from "./python.js";
import { RequestForm } from "./request-form.js";
import { RequestsView } from "./requests-view.js";
import { ResultsView } from "./results-view.js";
import { RunBar } from "./run-bar.js";
import { Running } from "./running.js";
import { Tabs } from "./tabs.js";
import { ToolsView } from "./tools-view.js";
import { controls, drawOnChange } from "./widgets.js";

/** @param {HTMLElement} place */
export function setUp(place) {
  if (!runtime) {
    place.textContent =
      "The Workbench needs Python in the page, and this site was built without it.";
    return;
  }
  const bench = new Bench();
  const bar = new RunBar(bench);
  const running = new Running(bench, bar);
  const form = new RequestForm(bench);
  const tabs = new Tabs();
  tabs.fill({
    Results: new ResultsView(bench, running.node).node,
    Tools: new ToolsView(bench).node,
    Requests: new RequestsView(bench, form).node,
    Chat: new ChatView(bench, bar, form).node,
    Export: new ExportView(bench, tabs).node,
  });
  bar.onRun = (afresh) => {
    tabs.show("Results");
    tabs.bringIntoView();
    return running.start(afresh);
  };

  const [tools, requests] = [new FileCard(bench, "tools"), new FileCard(bench, "requests")];
  tools.onTaken = (before) => requests.retry(before);
  const files = make("div", { className: "side-by-side" }, tools.node, requests.node);
  const projectArea = make("div", {}, bar.node, bar.notices, tabs.node);
  drawOnChange([bench], () => {
    projectArea.hidden = !bench.project.tools;
  });
  place.classList.add("bench");
  // The dialogs are outside the cards, which a run disables.
  const dialogs = [form.node, tools.dialogNode, requests.dialogNode];
  place.replaceChildren(
    waysToStart(bench, bar),
    files,
    otherProjectsView(bench),
    projectArea,
    ...dialogs,
  );
  ignoreStrayDrops();
  bench.load();
  if (!browserSavesData()) bench.python.warmUp();
}

/**
 * @param {Bench} bench
 * @param {RunBar} bar
 */
function waysToStart(bench, bar) {
  const note = make("span", { className: "hint", ariaLive: "polite" });
  const trySample = button("Try the sample", async () => {
    setText(note, "Loading the sample…");
    try {
      bench.open({ ...NO_PROJECT, ...(await bench.python.ask("sample")) });
    } catch (error) {
      setText(note, messageOf(error));
      return;
    }
    setText(note, "");
    bench.chooseAnswerer({ kind: "course" });
    bar.focus();
    bar.onRun(false);
  });
  const startOver = button("Start over", () => {
    trySample.focus();
    bench.open(NO_PROJECT);
    bar.clearNotices();
  });
  drawOnChange([bench], () => {
    const isEmpty = !bench.project.tools;
    trySample.classList.toggle("main", isEmpty);
    startOver.hidden = isEmpty;
    trySample.disabled = bench.isBusy;
    startOver.disabled = bench.isBusy;
  });
  return controls(trySample, startOver, note);
}

/** The browser would leave the page, to show a file that was dropped beside a card. */
function ignoreStrayDrops() {
  /** @param {DragEvent} event */
  const ignore = (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
  addEventListener("dragover", ignore);
  addEventListener("drop", ignore);
}
