// Keeps the Workbench's projects in the store. There is no DOM in this file.
//
// A project's key is the fingerprint of its tools, requests and system prompt, so projects that
// differ in those never overwrite each other. The one that was changed last is open.
/** @import { Inputs, Project, Run } from "./types.js" */
import { fingerprint, PROJECT_VERSION } from "../page/entries.js";
import { mergeStoppedRuns } from "../page/merge.js";
import * as store from "../page/store.js";
import { editsAsText, NO_PROJECT } from "./project.js";

/**
 * An edit changes `key`. It leaves `id` alone, which is when the project was first stored.
 * @typedef {{ key: string, id: number, at: number, project: Project }} Saved
 */

/** @type {Saved} */
export const NOTHING_SAVED = { key: "", id: 0, at: 0, project: NO_PROJECT };
const FILES = /** @type {const} */ (["tools", "requests"]);
/** @type {Record<string, { text: string, fingerprint: string }>} A large file is slow to hash. */
const lastHashed = {};

/**
 * Every project, starting with the one that is open.
 * @returns {Saved[]}
 */
export function savedProjects() {
  const all = store.entries("workbench:").map(([key, { id, at, version: _, ...stored }]) => {
    const project = /** @type {Project} */ ({ ...NO_PROJECT, ...stored });
    const latest = project.latest && { ...filesOf(project), ...project.latest };
    const baseline = project.baseline && { ...filesOf(latest ?? project), ...project.baseline };
    return { key, id, at, project: { ...project, latest, baseline } };
  });
  return all.sort((a, b) => b.at - a.at);
}

/**
 * A project as it is now, whatever has been edited or opened since it was read.
 * If it has been deleted, that is the project as it was.
 * @param {Saved} saved
 */
export function presentStateOf(saved, all = savedProjects()) {
  return all.find(({ key }) => key === saved.key) ?? all.find(({ id }) => id === saved.id) ?? saved;
}

/**
 * Edit a project. If that gives it the inputs of another, the two become one. But if both have
 * results, the other takes its place, and it is kept as it was.
 * @param {Partial<Project>} changes
 * @param {Saved} [target] The project to edit, if it may no longer be the open one.
 */
export function changeProject(changes, target) {
  const all = savedProjects();
  const [open = NOTHING_SAVED] = all;
  const saved = target ? presentStateOf(target, all) : open;
  const project = { ...saved.project, ...changes };
  const key = keyOf(project);
  const twin = key === saved.key ? undefined : all.find((other) => other.key === key);
  const isOpenAfterwards = [saved, twin].includes(open) || saved === NOTHING_SAVED;
  const at = isOpenAfterwards ? timeAfter(open) : saved.at;
  const bothHaveResults = twin?.project.latest && project.latest;
  const entry = entryOf(joined(project, twin), bothHaveResults ? twin.id : saved.id || at, at);
  if (key === saved.key || bothHaveResults) store.write(key, entry);
  else store.replace(saved.key, key, entry);
}

/**
 * Open a project, with the results that it has had before. The open one is kept, unless empty.
 * @param {Project} project
 */
export function openProject(project) {
  const all = savedProjects();
  const key = keyOf(project);
  const twin = all.find((other) => other.key === key);
  const at = timeAfter(all[0] ?? NOTHING_SAVED);
  store.write(key, entryOf(joined(project, twin), twin?.id ?? at, at));
  if (key !== keyOf(NO_PROJECT)) store.write(keyOf(NO_PROJECT), null);
}

/** @param {string} key */
export function deleteProject(key) {
  store.write(key, null);
}

/**
 * A project with the runs of its twin: the stored project that has the same inputs.
 * @param {Project} project
 * @param {Saved | undefined} twin
 * @returns {Project}
 */
function joined(project, twin) {
  if (!twin) return project;
  const { latest, baseline, keepsBaseline } = twin.project.latest ? twin.project : project;
  const unfinished = mergeStoppedRuns(project.unfinished, twin.project.unfinished);
  return { ...project, latest, baseline, keepsBaseline, unfinished };
}

/**
 * The present time, unless the open project was imported from a clock that runs ahead of this one.
 * @param {Saved} open
 */
function timeAfter(open) {
  return Math.max(Date.now(), open.at + 1);
}

/**
 * @param {Project} project
 * @param {number} id
 * @param {number} at
 */
function entryOf(project, id, at) {
  const latest = withoutSharedFiles(project.latest, project);
  const baseline = withoutSharedFiles(project.baseline, project.latest ?? project);
  return { ...project, latest, baseline, version: PROJECT_VERSION, id, at };
}

/**
 * Storage is small, so a run leaves out each file that is stored beside it already.
 * @param {Run | null} run
 * @param {Inputs} neighbour
 */
function withoutSharedFiles(run, neighbour) {
  if (!run) return null;
  /** @type {Partial<Run>} */
  const stored = { ...run };
  for (const kind of FILES) {
    if (run[kind]?.text === neighbour[kind]?.text) delete stored[kind];
  }
  return stored;
}

/** @param {Inputs} project */
function filesOf({ tools, requests }) {
  return { tools, requests };
}

/** @param {Inputs} project */
function keyOf(project) {
  const files = FILES.map((kind) => {
    const text = project[kind]?.text ?? "";
    if (lastHashed[kind]?.text !== text)
      lastHashed[kind] = { text, fingerprint: fingerprint(text) };
    return lastHashed[kind].fingerprint;
  });
  return `workbench:${fingerprint(JSON.stringify([files, editsAsText(project), project.system]))}`;
}
