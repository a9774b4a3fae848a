// The rules of a project: when its results are out of date, and what a run is compared with.
/** @import { Inputs, Answerer, Replies, Run, Project } from "./types.js" */
import { sortedText } from "../page/entries.js";

/** @type {Project} */
export const NO_PROJECT = {
  tools: null,
  descriptions: {},
  requests: null,
  system: "",
  latest: null,
  baseline: null,
  keepsBaseline: false,
  unfinished: [],
};

/**
 * @param {Inputs} project
 * @returns {Inputs}
 */
export function inputsOf({ tools, descriptions, requests, system }) {
  return { tools, descriptions, requests, system };
}

/**
 * The edited descriptions as text, the same in whatever order they were edited.
 * @param {Inputs} project
 */
export function editsAsText({ descriptions }) {
  return sortedText(descriptions);
}

/**
 * What has changed since a run, in words. If nothing has, its results are up to date.
 * @param {Run} run
 * @param {Inputs} project
 * @param {Answerer} answerer
 */
export function changesSince(run, project, answerer) {
  const mayBeTheSameServer = isUnnamedServer(answerer) && run.answerer.kind === "own";
  const hasChanged = {
    "the tools":
      run.tools?.text !== project.tools?.text || editsAsText(run) !== editsAsText(project),
    "the requests": run.requests?.text !== project.requests?.text,
    "the system prompt": run.system.trim() !== project.system.trim(),
    "who answers": !isSameAnswerer(run.answerer, answerer) && !mayBeTheSameServer,
  };
  return Object.entries(hasChanged).flatMap(([part, changed]) => (changed ? [part] : []));
}

/**
 * The changes that a finished run makes to the project. Repeating a run leaves the baseline alone.
 * @param {Project} project
 * @param {Run} run
 * @returns {Partial<Project>}
 */
export function afterRun({ latest, baseline, keepsBaseline, unfinished }, run) {
  const isARepeat = latest !== null && changesSince(latest, run, run.answerer).length === 0;
  const baselineStays = isARepeat || (keepsBaseline && baseline !== null);
  return {
    latest: run,
    baseline: baselineStays ? baseline : latest,
    unfinished: unfinished.filter(({ answerer }) => !isSameAnswerer(answerer, run.answerer)),
  };
}

/**
 * The replies that this answerer has given already. Python uses those whose request is unchanged.
 * A Run afresh that was stopped rules out all that came before it.
 * @param {Project} project
 * @param {Answerer} answerer
 * @returns {Replies}
 */
export function repliesOf({ baseline, latest, unfinished }, answerer) {
  const runs = [baseline, latest, ...unfinished]
    .filter((run) => run !== null)
    .filter((run) => isSameAnswerer(run.answerer, answerer))
    .sort((a, b) => a.startedAt - b.startedAt);
  /** @type {Replies} */
  let replies = {};
  for (const run of runs) {
    if ("afresh" in run && run.afresh) replies = {};
    Object.assign(replies, run.replies);
  }
  return replies;
}

/**
 * After a reload the page knows only that a server answers, until the user names it again.
 * @param {Answerer} answerer
 */
export function isUnnamedServer({ kind, own }) {
  return kind === "own" && !own;
}

/**
 * @param {Answerer} a
 * @param {Answerer} b
 */
export function isSameAnswerer(a, b) {
  /** @param {Answerer} answerer */
  const asText = ({ kind, own }) => JSON.stringify([kind, own?.api, own?.address, own?.model]);
  return asText(a) === asText(b);
}
