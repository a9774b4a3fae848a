import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Answer } from "../../../tutorial_lib/browser/workbench/answer.js";
import { Bench } from "../../../tutorial_lib/browser/workbench/bench.js";
import { inputsOf, NO_PROJECT } from "../../../tutorial_lib/browser/workbench/project.js";
import { Problem } from "../../../tutorial_lib/browser/workbench/python.js";
import { RunSaver } from "../../../tutorial_lib/browser/workbench/run-saver.js";
import { browserWith } from "./fake-browser.js";

const file = (text) => ({ name: "a file", text });
const FIRST = { ...NO_PROJECT, tools: file("tools"), requests: file("abc") };
const SECOND = { ...FIRST, tools: file("other tools") };

/** In its Python each request is one letter, which is also its id. */
function benchWith(project) {
  browserWith();
  const bench = new Bench();
  bench.python.ask = async (action, inputs, id) => {
    await setImmediate();
    return action === "changeRequest" ? file(inputs.requests.text.replace(id, "")) : undefined;
  };
  bench.open(project);
  return bench;
}

test("a run is stored with the project and the answerer that it started with", () => {
  const bench = benchWith(FIRST);
  const { answerer } = bench;
  const saver = new RunSaver(bench, 1, false);
  bench.change({ system: "Edited meanwhile." });
  bench.open(SECOND);
  bench.chooseAnswerer({ kind: "words" });
  for (const replies of [{ a: "1" }, { b: "2" }]) {
    saver.add(replies);
    saver.saveReplies();
  }
  const soFar = { startedAt: 1, answerer, replies: { a: "1", b: "2" } };
  assert.deepEqual(bench.otherProjects[0].project.unfinished, [{ ...soFar, afresh: false }]);

  const latest = { ...inputsOf(FIRST), ...soFar };
  saver.finish(latest);
  assert.deepEqual(bench.project, SECOND);
  assert.deepEqual(
    bench.otherProjects.map(({ project }) => project),
    [{ ...FIRST, system: "Edited meanwhile.", latest }],
  );
});

test("quick changes to the requests all hold, in the project that they were made in", async () => {
  const bench = benchWith(FIRST);
  const changes = [bench.changeRequest("a", null), bench.changeRequest("b", null)];
  bench.open(SECOND);
  const [, last] = await Promise.all(changes);
  assert.deepEqual(last, { before: file("bc"), after: file("c") });
  assert.deepEqual(bench.otherProjects[0].project.requests, file("c"));
  assert.deepEqual(bench.project, SECOND);
});

for (const [what, isPythonsFault, tries] of [
  ["Python's own failure is tried again at each update", true, 2],
  ["a file's problem is not asked about twice", false, 1],
]) {
  test(what, async (t) => {
    const problem = Object.assign(new Problem("It failed."), { isPythonsFault });
    const ask = t.mock.fn(() => Promise.reject(problem));
    const answer = new Answer(() => ["the same"], ask);
    await answer.update();
    await answer.update();
    await setImmediate();
    assert.equal(ask.mock.callCount(), tries);
    assert.deepEqual([answer.problem, answer.isPythonsFault], ["It failed.", isPythonsFault]);
  });
}
