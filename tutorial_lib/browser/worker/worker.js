// Python, in a worker of its own, so that an endless loop never freezes the page.
// runtime-files.js needs this. Named here too, it downloads alongside that file and not after it.
import "../page/course.js";
import { boot } from "./boot.js";
import { OutputBatcher } from "./output-batcher.js";
import { fetchCourseFile } from "./runtime-files.js";

/**
 * @typedef {import("./boot.js").Bridge} Bridge
 * @typedef {import("../types/messages.js").Request} Request
 */

/** The request that is being answered. What a call to the page shows goes to its cell. */
let currentId = 0;
const bridge = boot((message) => reply({ ...JSON.parse(message), id: currentId }));

/** @param {import("../types/messages.js").Reply} message */
function reply(message) {
  postMessage(message);
}

/** @param {string} name */
async function loadAsset(name) {
  return (await fetchCourseFile(`../${name}`)).arrayBuffer();
}

/**
 * Do some work, and pass on what it shows.
 * @param {number} id
 * @param {(emit: (output: string) => void) => Promise<boolean>} work
 */
async function showing(id, work) {
  const batcher = new OutputBatcher((output) => reply({ id, output }));
  const finished = await work((output) => batcher.add(JSON.parse(output)));
  batcher.flush();
  return finished;
}

/**
 * @param {Bridge} python
 * @param {number} id
 * @param {Request} request
 */
async function answer(python, id, request) {
  switch (request.operation) {
    case "start":
      return undefined;
    case "reset":
      return python.reset();
    case "run":
      python.use_model(JSON.stringify(request.ownModel ?? null));
      return showing(id, async (emit) => {
        const { source, label, grader } = request.cell;
        if (grader) await python.run(grader, "check", emit);
        return python.run(source, label, emit);
      });
    case "chat":
      return showing(id, (emit) => python.chat(request.message, emit));
    case "prompts":
      return JSON.parse(await python.prompts(JSON.stringify(request.sources)));
    case "ask":
      return JSON.parse(await python.ask(JSON.stringify(request.question), loadAsset));
    case "script":
      return python.script(JSON.stringify(request.script));
    case "workbench":
      return python.workbench(request.action, request.data, (news) =>
        reply({ id, output: { news } }),
      );
  }
}

/** @param {{ id: number, request: Request }} message */
async function handle({ id, request }) {
  currentId = id;
  try {
    reply({ id, answer: await answer(await bridge, id, request) });
  } catch (error) {
    // A cell's own errors are outputs. If running it throws, Python itself is broken.
    const isHarmless = request.operation === "ask" || request.operation === "script";
    reply(isHarmless ? { id, failure: String(error) } : { crash: String(error) });
  }
}

// A fatal error in WebAssembly rejects no run. It shows only here, or as an error event.
addEventListener("unhandledrejection", ({ reason }) => reply({ crash: String(reason) }));

let queue = Promise.resolve();
addEventListener("message", async ({ data }) => {
  // A running cell is waiting for this, so it cannot queue behind that cell.
  if (data.callReply) (await bridge).receive(JSON.stringify(data.callReply));
  else queue = queue.then(() => handle(data));
});
