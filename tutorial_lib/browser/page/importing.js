// Reads an exported file, adds it to this browser's progress, and says what came in.
/** @import { Progress } from "./entries.js" */
import { counted } from "./dom.js";
import { cellOf, isBlankProject, isEntry, isObject, kindOf, upgraded } from "./entries.js";
import { areEqual, merge } from "./merge.js";
import { openPaper, paperId, rememberAsOpen } from "./papers.js";
import * as store from "./store.js";

/** More than a full storage and an unsaved Workbench project can come to. */
const MAX_BYTES = 30_000_000;
const MAX_ENTRIES = 5_000;
/** @type {Record<string, string>} */
const NOUNS = {
  edit: "edited cell",
  kept: "set-aside text",
  solved: "solved exercise",
  check: "check",
  answer: "answer",
  review: "review question",
  exam: "exam paper",
  workbench: "Workbench project",
};

/**
 * The file's entries. Throws, with the cause in words, unless every one of them is valid.
 * @param {Blob} file
 * @returns {Promise<Progress>}
 */
export async function readFile(file) {
  if (file.size > MAX_BYTES) throw new Error("the file is over 30 MB.");
  const data = await new Response(file).json().catch(() => null);
  if (data?.format === store.FORMAT && data.version > Math.max(...store.FILE_VERSIONS)) {
    throw new Error("a newer version of the course wrote it.");
  }
  const isOurs = data?.format === store.FORMAT && store.FILE_VERSIONS.includes(data.version);
  if (!isOurs || !isObject(data.entries)) {
    throw new Error("this is not a whole progress file from this course.");
  }
  const entries = Object.entries(data.entries);
  if (entries.length > MAX_ENTRIES) throw new Error(`it has over ${MAX_ENTRIES} entries.`);
  /** @type {Progress} */
  const progress = new Map();
  for (const [key, value] of entries) {
    const entry = upgraded(key, value);
    if (!isEntry(key, entry)) throw new Error(`its entry "${key.slice(0, 80)}" is damaged.`);
    if (!isBlankProject(key, entry)) progress.set(key, entry);
  }
  return progress;
}

/**
 * Merge entries into the store. Returns a message for the learner.
 * @param {Progress} incoming
 */
export function importProgress(incoming) {
  // The exam page should go on showing this browser's own paper.
  const ownPaper = openPaper();
  if (ownPaper) rememberAsOpen(ownPaper);

  const ours = store.entries();
  const after = merge(new Map(ours), incoming);
  // What storage refused at an earlier try still has to be added.
  const before = new Map(ours.filter(([key]) => !store.isUnsaved(key)));
  if (!save(before, after)) {
    return "Storage is full or blocked, so the import stopped part-way. None of your work is lost.";
  }
  const changed = keysWithNews(before, after);
  if (!changed.length) return "Nothing new came in: this browser already has all of that file.";

  const clashes = changed.filter((key) => !incoming.has(key) && kindOf(key) === "kept");
  const cells = counted(new Set(clashes.map(cellOf)).size, "cell");
  const aboutClashes = ` In ${cells} the two versions differed, so the older one is set aside.`;
  return `Imported ${describe(changed)}.${clashes.length ? aboutClashes : ""}`;
}

/**
 * Count keys by their kind, such as "2 edited cells and 1 answer".
 * @param {string[]} keys
 */
export function describe(keys) {
  const parts = [];
  for (const [kind, noun] of Object.entries(NOUNS)) {
    const count = keys.filter((key) => kindOf(key) === kind).length;
    if (count) parts.push(counted(count, noun));
  }
  return new Intl.ListFormat("en-GB").format(parts);
}

/**
 * Add, then replace, then remove, and stop at the first failure. In that order, nothing is
 * overwritten before its set-aside copy is safe.
 * @param {Progress} before
 * @param {Progress} after
 */
function save(before, after) {
  const changed = [...after.keys()].filter((key) => !areEqual(before.get(key), after.get(key)));
  const added = changed.filter((key) => !before.has(key));
  const replaced = changed.filter((key) => before.has(key));
  const removed = [...before.keys()].filter((key) => !after.has(key));
  for (const key of [...added, ...replaced, ...removed]) {
    if (!store.write(key, after.get(key) ?? null)) return false;
  }
  return true;
}

/**
 * The keys whose entry is new to the learner. A later time or another key alone is not news.
 * @param {Progress} before
 * @param {Progress} after
 */
function keysWithNews(before, after) {
  const known = new Set([...before].map(([key, entry]) => meaning(key, entry)));
  return [...after].filter(([key, entry]) => !known.has(meaning(key, entry))).map(([key]) => key);
}

/**
 * @param {string} key
 * @param {any} entry
 */
function meaning(key, entry) {
  if (kindOf(key) === "exam") return JSON.stringify([paperId(entry), entry.picks.toSorted()]);
  if (kindOf(key) === "workbench") {
    return JSON.stringify([key, entry.latest?.startedAt, entry.unfinished]);
  }
  return JSON.stringify([key, entry.text, entry.passed, entry.right, entry.step, entry.due]);
}
