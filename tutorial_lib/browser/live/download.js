// A model that this browser may download and keep, and how far that has come. There is no DOM here.
/** @import { Progress, Status } from "../model/types.js" */
import { EMBEDDER_FOLDER, PageModel } from "../model/client.js";

/** Fires "change" whenever one of its fields does. */
export class Download extends EventTarget {
  /** @type {Status | undefined} */
  status;
  /** @type {Progress | undefined} Set for as long as the download runs. */
  progress;
  /** Why the model could not be fetched or run, the last time that it was tried. */
  problem = "";
  #problemOfLastCheck = "";
  #controller = new AbortController();
  /** @type {Promise<boolean> | undefined} */
  #running;

  /**
   * @param {object} about
   * @param {string} about.name
   * @param {string} about.noun What buttons call it.
   * @param {string} about.need Tells the learner why a cell needs it.
   * @param {PageModel} client
   */
  constructor(about, client) {
    super();
    this.about = about;
    this.client = client;
  }

  /** Look again, since another tab may have changed it. Resolves to whether it is downloaded. */
  async check() {
    try {
      this.status = await this.client.status();
      if (this.problem === this.#problemOfLastCheck) this.problem = "";
    } catch (error) {
      this.status = undefined;
      this.report(error);
      this.#problemOfLastCheck = this.problem;
    }
    this.#changed();
    return this.status?.state === "downloaded";
  }

  /** Resolves to whether it arrived whole. */
  start() {
    this.#running ??= this.#fetch().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  cancel() {
    this.#controller.abort();
  }

  async remove() {
    this.problem = "";
    await this.client.remove().catch((error) => this.report(error));
    await this.check();
  }

  /** @param {unknown} error */
  report(error) {
    this.problem = error instanceof Error ? error.message : String(error);
    this.#changed();
  }

  async #fetch() {
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    /** @param {Progress} progress */
    const onProgress = (progress) => {
      if (signal.aborted) return;
      this.progress = progress;
      this.#changed();
    };
    this.problem = "";
    onProgress({ step: "downloading", done: 0, total: 0 });
    try {
      await this.client.download({ signal, onProgress });
    } catch (error) {
      if (!signal.aborted) this.report(error);
    }
    const isDownloaded = await this.check();
    this.progress = undefined;
    this.#changed();
    return isDownloaded && !signal.aborted;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

/** @type {Record<string, Download>} By the name that an output's `needs` gives. */
export const downloads = {
  model: new Download(
    {
      name: "Granite 4.0 350M",
      noun: "the model",
      need: "This request is not in the course's recordings, so it needs a live reply.",
    },
    new PageModel(),
  ),
  embedder: new Download(
    {
      name: "all-MiniLM-L6-v2",
      noun: "the embedding model",
      need: "This text is not in the course's recordings, so it has to be embedded live.",
    },
    new PageModel(EMBEDDER_FOLDER),
  ),
};
