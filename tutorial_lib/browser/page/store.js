// What the browser remembers. Each entry has a key of its own, so two tabs never undo each other.
/** @import { Entry } from "./entries.js" */
import { button, make, saveFile } from "./dom.js";
import { fingerprint, isBlankProject, isEntry, kindOf, upgraded } from "./entries.js";

export const FORMAT = "toolcourse-progress";
/** The versions of an exported file. Version 2 added projects, and 3 has them in today's form. */
export const FILE_VERSIONS = [1, 2, 3];
const PREFIX = "toolcourse:1:";

/**
 * Changes that storage refused. They can be exported, and are stored as soon as there is room.
 * @type {Map<string, Entry | null>}
 */
const unsaved = new Map();
/** @type {((key: string | null) => unknown)[]} */
const listeners = [];

/**
 * The entry under a key, or null if there is none or it is damaged.
 * @param {string} key
 * @returns {Entry | null}
 */
export function read(key) {
  return unsaved.has(key) ? (unsaved.get(key) ?? null) : readStored(key);
}

/**
 * @param {string} key
 * @returns {Entry | null}
 */
function readStored(key) {
  try {
    const value = upgraded(key, JSON.parse(localStorage.getItem(PREFIX + key) ?? "null"));
    return isEntry(key, value) ? value : null;
  } catch {
    return null;
  }
}

/**
 * Whether the last change under this key is only in this page's memory.
 * @param {string} key
 */
export function isUnsaved(key) {
  return unsaved.has(key);
}

/**
 * Every entry whose key starts with this text, sorted by key.
 * @returns {[string, Entry][]}
 */
export function entries(start = "") {
  /** @type {[string, Entry][]} */
  const found = [];
  for (const key of allKeys()) {
    const entry = key.startsWith(start) ? read(key) : null;
    if (entry) found.push([key, entry]);
  }
  return found;
}

/** Every entry that is worth counting and exporting. */
export function progress() {
  return entries().filter(([key, entry]) => !isBlankProject(key, entry));
}

/**
 * Store an entry, or remove it with `null`. Returns whether storage accepted the change.
 * @param {string} key
 * @param {object | null} value Gets the present time as `at`, unless it has one.
 */
export function write(key, value) {
  const isSaved = tryToStore(key, value && { at: Date.now(), ...value });
  // This change may have made room. The caller's own next change gets the first use of it.
  if (isSaved) queueMicrotask(retryUnsaved);
  for (const listener of listeners) listener(key);
  return isSaved;
}

/**
 * @param {string} key
 * @param {Entry | null} entry
 */
function tryToStore(key, entry) {
  try {
    if (entry) localStorage.setItem(PREFIX + key, JSON.stringify(entry));
    else localStorage.removeItem(PREFIX + key);
    unsaved.delete(key);
    return true;
  } catch (error) {
    unsaved.set(key, entry);
    showStorageWarning(error);
    addEventListener("storage", retryUnsaved); // Another tab may make room.
    return false;
  }
}

function retryUnsaved() {
  for (const [key, entry] of unsaved) {
    const isNewerInStorage = (readStored(key)?.at ?? 0) > (entry?.at ?? 0);
    if (!isNewerInStorage) tryToStore(key, entry);
  }
  if (unsaved.size === 0) document.querySelector(".storage-warning")?.remove();
}

/**
 * Store an entry in place of one under another key. It needs room for only one of the two.
 * If storage refuses it, the old one stays there.
 * @param {string} oldKey
 * @param {string} key
 * @param {object} value
 */
export function replace(oldKey, key, value) {
  unsaved.delete(oldKey);
  const old = read(oldKey);
  if (old) localStorage.removeItem(PREFIX + oldKey);
  if (!write(key, value) && old) localStorage.setItem(PREFIX + oldKey, JSON.stringify(old));
}

/**
 * Set aside code that would otherwise be lost, so that its cell can offer it back.
 * Returns whether the code is safely in storage.
 * @param {string} cell `lesson:cell`
 * @param {string} text
 * @param {string} why A sentence for the learner.
 */
export function keep(cell, text, why) {
  const isStored = entries(`kept:${cell}:`).some(
    ([key, kept]) => kept.text === text && !isUnsaved(key),
  );
  return isStored || write(`kept:${cell}:${fingerprint(text)}`, { text, why });
}

/**
 * Call the listener with each key that changes, in this tab or another.
 * It gets `null` when any key may have changed.
 * @param {(key: string | null) => unknown} listener
 */
export function watch(listener) {
  listeners.push(listener);
  addEventListener("storage", ({ key }) => {
    if (key === null) listener(null);
    else if (key.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
  // A page that the Back button restores has missed the events in between.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) listener(null);
  });
}

/**
 * Call `redraw` once after each burst of changes. An import can make thousands of them.
 * @param {() => void} redraw
 */
export function watchInBatches(redraw) {
  let timer = 0;
  watch(() => {
    clearTimeout(timer);
    timer = setTimeout(redraw);
  });
}

/** Remove every entry, damaged ones too. */
export function erase() {
  for (const key of allKeys()) write(key, null);
}

/** Download every entry as a file that the progress page can import. */
export function exportFile() {
  const all = progress();
  // A file that an earlier release can import whole keeps that release's version.
  const version = all.some(([key]) => kindOf(key) === "workbench") ? 3 : 1;
  const file = { format: FORMAT, version, entries: Object.fromEntries(all) };
  saveFile(`${FORMAT}.json`, file);
}

function allKeys() {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
    }
  } catch (error) {
    showStorageWarning(error);
  }
  return [...keys].sort();
}

/** @param {any} error */
function showStorageWarning(error) {
  if (document.querySelector(".storage-warning")) return;
  const cause = error.name === "QuotaExceededError" ? "is full" : "is blocked";
  const text = `This browser's storage ${cause}, so your work will be gone when you leave this page. `;
  const warning = make("p", { className: "storage-warning", role: "alert" }, text);
  warning.append(button("Export it", exportFile));
  document.body.append(warning);
}
