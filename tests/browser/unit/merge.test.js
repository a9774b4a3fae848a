import assert from "node:assert/strict";
import { test } from "node:test";
import { cellOf, isEntry, kindOf } from "../../../tutorial_lib/browser/page/entries.js";
import { merge } from "../../../tutorial_lib/browser/page/merge.js";
import { paperId, picksOf } from "../../../tutorial_lib/browser/page/papers.js";
import { anyProgressWithProjects as anyProgress } from "./any-progress.js";
import { fc } from "./properties.js";

function forAnyThree(check) {
  fc.assert(fc.property(anyProgress, anyProgress, anyProgress, check), { numRuns: 1000 });
}

test("it does not matter which side is ours", () => {
  forAnyThree((a, b) => assert.deepEqual(merge(a, b), merge(b, a)));
});

test("it does not matter which two are merged first", () => {
  forAnyThree((a, b, c) => assert.deepEqual(merge(merge(a, b), c), merge(a, merge(b, c))));
});

test("merging the same progress again changes nothing", () => {
  forAnyThree((a, b) => assert.deepEqual(merge(merge(a, b), b), merge(a, b)));
});

test("every merged entry is valid", () => {
  forAnyThree((a, b) => {
    for (const [key, entry] of merge(a, b)) assert.ok(isEntry(key, entry), key);
  });
});

/** For each kind of entry, whether the merged progress still has all that the entry had. */
const SURVIVES = {
  edit: (key, entry, merged) => merged.has(key) && SURVIVES.kept(key, entry, merged),
  kept: (key, { text }, merged) =>
    [...merged].some(([other, entry]) => cellOf(other) === cellOf(key) && entry.text === text),
  solved: (key, _, merged) => merged.has(key),
  check: (key, { passed }, merged) => merged.get(key).passed >= passed,
  answer: (key, { right }, merged) => merged.get(key).right >= right,
  review: (key, { step, relapses = 0 }, merged) =>
    merged.get(key).step >= step || merged.get(key).relapses > relapses,
  workbench: (key, { at, system, latest, unfinished }, merged) =>
    merged.get(key).at >= at &&
    unfinished.every((run) =>
      merged
        .get(key)
        .unfinished.some(
          (kept) =>
            kept.startedAt === run.startedAt &&
            Object.keys(run.replies).every((request) => request in kept.replies),
        ),
    ) &&
    merged.get(key).system === system &&
    (merged.get(key).latest?.startedAt ?? 0) >= (latest?.startedAt ?? 0),
  exam(_, paper, merged) {
    const papers = [...merged].filter(([key]) => kindOf(key) === "exam").map(([, each]) => each);
    const copy = papers.find((other) => paperId(other) === paperId(paper));
    if (paper.marked) return copy.marked && copy.picks.join() === paper.picks.join();
    return !copy.marked && [...picksOf(paper).keys()].every((id) => picksOf(copy).has(id));
  },
};

test("nothing that either side typed or earned is lost", () => {
  forAnyThree((a, b) => {
    const merged = merge(a, b);
    for (const [key, entry] of [...a, ...b])
      assert.ok(SURVIVES[kindOf(key)](key, entry, merged), key);
  });
});

test("two copies of a paper keep the later answer to each question", () => {
  const paper = { questions: ["p", "q"], picks: ["p:a", "q:a"], marked: false };
  const here = { ...paper, at: 4, pickedAt: { p: 4, q: 1 } };
  const there = { ...paper, at: 3, picks: ["p:b", "q:b"], pickedAt: { p: 2, q: 3 } };
  const merged = merge(new Map([["exam:1", here]]), new Map([["exam:1", there]]));
  assert.deepEqual(
    [...merged.values()].map(({ picks }) => picks),
    [["p:a", "q:b"]],
  );
});
