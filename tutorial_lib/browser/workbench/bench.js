// What all parts of the Workbench share: the open project, and what Python has made of it.
/** @import { Answerer, LabelledRequest, Results, Tools, Project } from "./types.js" */
/** @import { Saved } from "./saved-projects.js" */
import { recall, remember } from "../live/tab-memory.js";
import * as store from "../page/store.js";
import { Answer } from "./answer.js";
import { changesSince, editsAsText, inputsOf } from "./project.js";
import { Python } from "./python.js";
import {
  changeProject,
  NOTHING_SAVED,
  openProject,
  presentStateOf,
  savedProjects,
} from "./saved-projects.js";

/** An edit in another tab arrives as a removal and then an addition. This waits for both. */
const PAUSE_BEFORE_LOADING = 100;

/** Fires "change" whenever one of its fields does. Each answer fires its own. */
export class Bench extends EventTarget {
  python = new Python();
  /** The open project, as it was last read from the store. */
  saved = NOTHING_SAVED;
  /** @type {Saved[]} */
  otherProjects = [];
  /** @type {Answerer} */
  answerer;
  /** Whether a model is being asked. Python does nothing else until that ends. */
  isBusy = false;
  /** @type {Promise<unknown>} */
  #lastRequestChange = Promise.resolve();

  /** @type {Answer<Tools>} */
  tools = new Answer(
    () => [this.project.tools?.text, editsAsText(this.project)],
    () => (this.project.tools ? this.python.ask("tools", inputsOf(this.project)) : undefined),
  );
  /** @type {Answer<LabelledRequest[]>} */
  requests = new Answer(
    () => [this.project.tools?.text, this.project.requests?.text],
    () => (this.project.requests ? this.python.ask("requests", inputsOf(this.project)) : undefined),
  );
  /** @type {Answer<Results>} */
  results = new Answer(
    () => [this.project.latest?.startedAt, this.project.baseline?.startedAt],
    () => {
      const { latest, baseline } = this.project;
      return latest ? this.python.ask("results", latest, baseline) : undefined;
    },
  );

  constructor() {
    super();
    const [open] = savedProjects();
    this.answerer = {
      kind: recall("workbench:answerer") ?? open?.project.latest?.answerer.kind ?? "course",
    };
    let timer = 0;
    store.watch(() => {
      clearTimeout(timer);
      timer = setTimeout(() => this.load(), PAUSE_BEFORE_LOADING);
    });
  }

  get project() {
    return this.saved.project;
  }

  /** Read the store again, and have every part of the page show what it holds. */
  load() {
    const [open = NOTHING_SAVED, ...others] = savedProjects();
    this.saved = open;
    this.otherProjects = others;
    for (const answer of [this.tools, this.requests, this.results]) answer.update();
    this.#changed();
  }

  /**
   * @param {Partial<Project>} changes
   * @param {Saved} [target] Give this after a wait, during which another project may have opened.
   */
  change(changes, target) {
    changeProject(changes, target);
    this.load();
  }

  /**
   * Add, change or remove a request. Each call waits for the one before, so that it cannot undo it.
   * Resolves to the file of requests before and after.
   * @param {string | null} id Without one, `row` is added.
   * @param {object | null} row Without one, the request is removed.
   */
  changeRequest(id, row) {
    const target = this.saved;
    const change = this.#lastRequestChange.then(async () => {
      const { project } = presentStateOf(target);
      const after = await this.python.ask("changeRequest", inputsOf(project), id, row);
      this.change({ requests: after }, target);
      return { before: project.requests, after };
    });
    this.#lastRequestChange = change.catch(() => {});
    return change;
  }

  /** @param {Project} project Takes the place of the open project, which is kept. */
  open(project) {
    openProject(project);
    this.load();
  }

  /** @param {Answerer} answerer */
  chooseAnswerer(answerer) {
    this.answerer = answerer;
    remember("workbench:answerer", answerer.kind);
    this.#changed();
  }

  /** @param {boolean} isBusy */
  setBusy(isBusy) {
    this.isBusy = isBusy;
    this.load();
  }

  /** A sentence that says why the results are out of date, or "" if they are not. */
  get whyOutOfDate() {
    const { latest } = this.project;
    const changes = latest ? changesSince(latest, this.project, this.answerer) : [];
    if (changes.length === 0) return "";
    const list = new Intl.ListFormat("en-GB").format(changes);
    return `Out of date: you have changed ${list} since this run.`;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
