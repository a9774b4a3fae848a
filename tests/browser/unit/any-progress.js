// Random progress, drawn from few keys, texts and times, so that two draws often clash.
import { fingerprint } from "../../../tutorial_lib/browser/page/entries.js";
import { paperId } from "../../../tutorial_lib/browser/page/papers.js";
import { NO_PROJECT } from "../../../tutorial_lib/browser/workbench/project.js";
import { fc } from "./properties.js";

const plain = { noNullPrototype: true };
const at = fc.integer({ min: 1, max: 4 });
const text = fc.constantFrom("x = 1", "x = 2", "x = 3", "");
const option = fc.constantFrom("a", "b");

/** A `[key, entry]` pair. The optional fields are those that the first release did not write. */
function entry(keys, required, optional = {}) {
  const requiredKeys = ["at", ...Object.keys(required)];
  const value = fc.record({ at, ...required, ...optional }, { ...plain, requiredKeys });
  return fc.tuple(fc.constantFrom(...keys), value);
}

const exam = fc
  .record({
    at,
    questions: fc.constantFrom(["p", "q"], ["q", "r"]),
    options: fc.tuple(fc.option(option), fc.option(option)),
    marked: fc.boolean(),
    pickedAt: fc.option(fc.record({ p: at, q: at, r: at }, plain)),
  })
  .map(({ at, questions, options, marked, pickedAt }) => {
    const picks = questions.flatMap((id, index) =>
      options[index] ? `${id}:${options[index]}` : [],
    );
    const paper = { at, questions, picks, marked };
    return pickedAt ? [`exam:${paperId(paper)}`, { ...paper, pickedAt }] : ["exam:current", paper];
  });

const answerer = { kind: "words" };
const stoppedRun = fc.record(
  {
    startedAt: at,
    answerer: fc.constant(answerer),
    replies: fc.constantFrom({ a: "1" }, { a: "2" }, { a: "1", b: "2" }),
    afresh: fc.boolean(),
  },
  plain,
);
const workbench = fc
  .tuple(at, at, text, fc.option(at), fc.array(stoppedRun, { maxLength: 1 }))
  .map(([at, id, system, startedAt, unfinished]) => {
    const inputs = { descriptions: {}, system };
    const latest = startedAt && { ...inputs, startedAt, answerer, replies: {} };
    const entry = { ...NO_PROJECT, ...inputs, at, id, version: 2, latest, unfinished };
    return [`workbench:${fingerprint(system)}`, entry];
  });

const setAsideByAnImport = text.map((text) => [
  `kept:l:c:merged-${fingerprint(text)}`,
  { at: 0, text, why: "An import brought together two versions of this cell." },
]);

export const anyProgress = fc
  .array(
    fc.oneof(
      entry(["edit:l:c", "edit:l:d"], { text, base: option }),
      entry(["kept:l:c:1", "kept:l:c:2"], { text, why: fc.constant("Why.") }),
      setAsideByAnImport,
      entry(["solved:l:e"], {}, { code: text }),
      entry(["check:l:k"], { passed: fc.boolean() }),
      entry(["answer:p", "answer:q"], { option, right: fc.boolean() }),
      entry(
        ["review:p", "review:q"],
        { step: fc.nat(4), due: at },
        { relapses: fc.nat(1), knownAt: at },
      ),
      exam,
    ),
    { maxLength: 20, size: "max" },
  )
  .map((entries) => new Map(entries));

export const anyProgressWithProjects = fc
  .tuple(anyProgress, fc.array(workbench, { maxLength: 3 }))
  .map(([progress, projects]) => new Map([...progress, ...projects]));
