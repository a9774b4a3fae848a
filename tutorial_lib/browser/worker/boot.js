// Starts Pyodide, and gives it the course's library.
import { browserFetch, fetchBlocking, fetchCourseFile, runtimeUrl } from "./runtime-files.js";

/**
 * The class of that name in bridge.py. Lists and objects cross to it as JSON text.
 * @typedef {object} Bridge
 * @property {() => Promise<void>} reset
 * @property {(source: string, label: string, emit: (output: string) => void) => Promise<boolean>} run
 * @property {(message: string, emit: (output: string) => void) => Promise<boolean>} chat
 * @property {(choice: string) => void} use_model
 * @property {(callReply: string) => void} receive
 * @property {(sources: string) => Promise<string>} prompts
 * @property {(question: string, load: (name: string) => Promise<ArrayBuffer>) => Promise<string>} ask
 * @property {(script: string) => string} script
 * @property {(action: string, data: string, emit: (news: string) => void) => Promise<string>} workbench
 */

/** Every lesson imports what these hold: the wheels' Python code, and pydantic's native module. */
const PACKAGE_FILES = ["packages.compiled.zst", "pydantic_core._pydantic_core.so.zst"];

/** @param {string} url */
async function fetchJson(url) {
  return (await fetchCourseFile(url)).json();
}

/** @param {string} url */
async function fetchBytes(url) {
  return new Uint8Array(await (await fetchCourseFile(url)).arrayBuffer());
}

/**
 * Load Pyodide. It cannot be told how to download, so `fetch` is replaced until it has started.
 * @param {Promise<import("pyodide").Lockfile>} lockFileContents
 * @param {() => void} onDownloaded Called when Python's own files are here, just before it starts.
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
async function loadPython(lockFileContents, onDownloaded) {
  const stdLibURL = runtimeUrl("start.zip.bin");
  // Pyodide would ask for these only after its loader has arrived.
  const urls = [runtimeUrl("pyodide.asm.wasm"), stdLibURL];
  const responses = new Map(urls.map((url) => [url, fetchCourseFile(url)]));
  /** @type {Promise<typeof import("pyodide")>} */
  const loader = import(runtimeUrl("pyodide.mjs"));
  // Pyodide only logs a failed download and then waits for ever, so it is given none that failed.
  await Promise.all([loader, import(runtimeUrl("pyodide.asm.mjs")), ...responses.values()]);

  globalThis.fetch = (url) => responses.get(String(url)) ?? browserFetch(url);
  try {
    return await (await loader).loadPyodide({
      stdLibURL,
      lockFileContents,
      env: { PYDANTIC_DISABLE_PLUGINS: "1", PYTHONDONTWRITEBYTECODE: "1" },
      fsInit: async () => onDownloaded(),
    });
  } finally {
    globalThis.fetch = browserFetch;
  }
}

/**
 * Create a file, whose contents are downloaded the first time that Python opens it.
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {string} path
 * @param {string} url
 */
function createLazily(pyodide, path, url) {
  /** @type {any} Pyodide's types leave out a file's operations. */
  const files = pyodide.FS;
  const node = files.create(path);
  const usualOperations = node.stream_ops;
  const open = () => {
    let data;
    try {
      data = fetchBlocking(url);
    } catch {
      // Any other kind of error would end Python. This one becomes an OSError.
      throw new files.ErrnoError(pyodide.ERRNO_CODES.ENETUNREACH);
    }
    node.stream_ops = usualOperations;
    files.writeFile(path, new Uint8Array(data));
  };
  node.stream_ops = { ...usualOperations, open };
}

/**
 * Put the library's source and data on Python's disk.
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {Record<string, string | null>} library `null` stands for a file that is served by itself.
 */
function writeLibrary(pyodide, library) {
  const folders = Object.keys(library).map((name) => name.slice(0, name.lastIndexOf("/") + 1));
  for (const folder of new Set(folders)) pyodide.FS.mkdirTree(`/course/${folder}`);
  const encoder = new TextEncoder();
  for (const [name, text] of Object.entries(library)) {
    if (text === null) createLazily(pyodide, `/course/${name}`, `../library/${name}.txt`);
    else pyodide.FS.writeFile(`/course/${name}`, encoder.encode(text));
  }
}

/**
 * Start Python in three steps: the interpreter, the packages, and the course's library.
 * Each step's files download while Python works on the step before. If they were all asked for at
 * once, they would share the connection, and Python would have nothing to do until the end.
 * @param {(message: string) => void} sendToPage
 * @returns {Promise<Bridge>}
 */
export async function boot(sendToPage) {
  /** @type {Promise<{ lock: import("pyodide").Lockfile }>} */
  const contents = fetchJson(runtimeUrl("contents.json"));
  /** @type {Promise<Uint8Array>[]} */
  let packageDownloads = [];
  const pyodide = await loadPython(
    contents.then(({ lock }) => lock),
    () => {
      packageDownloads = PACKAGE_FILES.map((name) => fetchBytes(runtimeUrl(name)));
    },
  );

  // This module is toolchain/page_imports.py.
  const imports = pyodide.pyimport("page_imports");
  imports.import_standard_modules();

  const packages = await Promise.all(packageDownloads);
  const libraryDownloads = Promise.all([
    fetchJson("../library.json"),
    fetchBytes("../library.zst"),
  ]);
  /** @param {string} name */
  const download = (name) =>
    packages[PACKAGE_FILES.indexOf(name)] ?? new Uint8Array(fetchBlocking(runtimeUrl(name)));
  imports.add_packages(JSON.stringify(await contents), download);

  const [library, bytecode] = await libraryDownloads;
  writeLibrary(pyodide, library);
  imports.add_library(bytecode);
  // Safari ends a worker only while it runs JavaScript, so a stopped loop would spin for ever.
  // Python calls JavaScript now and then to read this buffer, although nothing writes to it.
  pyodide.setInterruptBuffer(new Uint8Array(1));
  return pyodide.pyimport("bridge").Bridge(sendToPage);
}
