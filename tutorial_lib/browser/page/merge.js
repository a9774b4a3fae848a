// Merges two sets of progress. A merge only adds, the order of merges does not matter, and
// repeating one changes nothing. Each rule below picks by the entries alone, never by their side.
/** @import { Entry, Paper, Progress, Review } from "./entries.js" */
/** @import { StoppedRun } from "../workbench/types.js" */
import { cellOf, fingerprint, kindOf, sortedText } from "./entries.js";
import { paperId, picksOf, pickTimes } from "./papers.js";

const SET_ASIDE_BY_MERGE = /^kept:.*:merged-\w+$/;
const WHY_SET_ASIDE = "An import brought together two versions of this cell.";

/**
 * What an entry has earned, most important first. More wins, and only then does newer win.
 * @type {Record<string, (entry: Record<string, any>) => number[]>}
 */
const EARNED = {
  check: ({ passed }) => [Number(passed)],
  answer: ({ right }) => [Number(right)],
  review: ({ relapses = 0, step }) => [relapses, step],
  runs: ({ latest }) => [latest?.startedAt ?? 0],
  stoppedRun: ({ replies }) => [Object.keys(replies).length],
};

/**
 * @param {Progress} ours
 * @param {Progress} theirs
 * @returns {Progress}
 */
export function merge(ours, theirs) {
  const all = [...ours, ...theirs];
  /** @type {Progress} */
  const merged = new Map();
  for (const [key, entry] of all) {
    const kind = kindOf(key);
    if (kind === "exam" || SET_ASIDE_BY_MERGE.test(key)) continue;
    if (kind === "review") merged.set(key, mergeReview(key, [ours, theirs]));
    else if (kind === "workbench") merged.set(key, mergeProject(entry, merged.get(key) ?? entry));
    else merged.set(key, better(kind, entry, merged.get(key) ?? entry));
  }
  const papers = /** @type {[string, Paper][]} */ (all.filter(([key]) => kindOf(key) === "exam"));
  return new Map([...merged, ...setAsideLostCode(all, merged), ...mergePapers(papers)]);
}

/**
 * Whether two entries hold the same, in whatever order their fields were written.
 * @param {Entry | undefined} a
 * @param {Entry | undefined} b
 */
export function areEqual(a, b) {
  return a !== undefined && b !== undefined && sortedText(a) === sortedText(b);
}

/**
 * @template {Record<string, any>} Kind
 * @param {string} kind
 * @param {Kind} a
 * @param {Kind} b
 */
function better(kind, a, b) {
  /** @param {Kind} entry */
  const rank = (entry) => [...(EARNED[kind]?.(entry) ?? []), entry.at, sortedText(entry)];
  const [rankOfA, rankOfB] = [rank(a), rank(b)];
  const firstDifference = rankOfA.findIndex((value, index) => value !== rankOfB[index]);
  return rankOfA[firstDifference] > rankOfB[firstDifference] ? a : b;
}

/**
 * The review that is further along. `knownAt` is the last time that either side had answered
 * the question rightly with no review entry for it; spacing.js says what follows from that.
 * @param {string} key
 * @param {Progress[]} sides
 * @returns {Entry}
 */
function mergeReview(key, sides) {
  const reviews = [];
  const timesKnown = [];
  for (const side of sides) {
    const review = /** @type {Review | undefined} */ (side.get(key));
    const answer = side.get(key.replace("review:", "answer:"));
    if (review) {
      const { knownAt, ...rest } = review;
      reviews.push(rest);
      if (knownAt !== undefined) timesKnown.push(knownAt);
    } else if (answer?.right) timesKnown.push(answer.at);
  }
  const furthest = reviews.reduce((a, b) => better("review", a, b));
  return timesKnown.length ? { ...furthest, knownAt: Math.max(...timesKnown) } : furthest;
}

/**
 * Two copies of one project become the one that was changed last, with the later finished runs
 * and every stopped run. They have the same inputs, since their key is made from those.
 * @param {Entry} a
 * @param {Entry} b
 * @returns {Entry}
 */
function mergeProject(a, b) {
  /** @param {Entry} project */
  const runsOf = ({ latest, baseline }) => ({ latest, baseline });
  /** @param {Entry} project */
  const withoutRuns = (project) => ({ ...project, latest: null, baseline: null, unfinished: [] });
  const { latest, baseline } = better("runs", runsOf(a), runsOf(b));
  const newer = better("workbench", withoutRuns(a), withoutRuns(b));
  return { ...newer, latest, baseline, unfinished: mergeStoppedRuns(a.unfinished, b.unfinished) };
}

/**
 * Each run of either list once, oldest first. Of two copies, the one that got further is kept.
 * @param {StoppedRun[]} ours
 * @param {StoppedRun[]} theirs
 * @returns {StoppedRun[]}
 */
export function mergeStoppedRuns(ours, theirs) {
  const runs = new Map();
  for (const run of [...ours, ...theirs]) {
    runs.set(run.startedAt, better("stoppedRun", run, runs.get(run.startedAt) ?? run));
  }
  return [...runs.values()].sort((a, b) => a.startedAt - b.startedAt);
}

/**
 * A `kept:` entry for each text that a side had in a cell, and that the merged entries lack.
 * @param {[string, Entry][]} all
 * @param {Progress} merged
 */
function setAsideLostCode(all, merged) {
  /** @param {Iterable<[string, Entry]>} entries */
  const textsByNewKey = (entries) => {
    const code = [...entries].filter(([key]) => ["edit", "kept"].includes(kindOf(key)));
    return new Map(
      code.map(([key, { text }]) => [`kept:${cellOf(key)}:merged-${fingerprint(text)}`, text]),
    );
  };
  const present = textsByNewKey(merged);
  /** @type {Progress} */
  const setAside = new Map();
  for (const [key, text] of textsByNewKey(all)) {
    // No real time, which would depend on the order of the merges.
    if (!present.has(key)) setAside.set(key, { at: 0, text, why: WHY_SET_ASIDE });
  }
  return setAside;
}

/**
 * One entry for each distinct paper.
 * @param {[string, Paper][]} entries
 * @returns {Progress}
 */
function mergePapers(entries) {
  /** @type {Map<string, Paper>} */
  const papers = new Map();
  for (const [, paper] of entries) {
    const key = `exam:${paperId(paper)}`;
    papers.set(key, mergeCopies(paper, papers.get(key) ?? paper));
  }
  // The first release kept its only paper under this key. It stays there until a second one comes.
  if (papers.size === 1 && entries.every(([key]) => key === "exam:current")) {
    return new Map([["exam:current", [...papers.values()][0]]]);
  }
  return papers;
}

/**
 * Two copies of one paper become one, with the later answer to each question.
 * @param {Paper} a
 * @param {Paper} b
 * @returns {Paper}
 */
function mergeCopies(a, b) {
  const newer = better("exam", a, b);
  if (newer.marked || areEqual(a, b)) return newer;
  const picks = [];
  /** @type {Record<string, number>} */
  const pickedAt = {};
  for (const question of newer.questions) {
    const answers = [a, b]
      .map((copy) => ({ at: pickTimes(copy)[question], option: picksOf(copy).get(question) }))
      .filter(({ option }) => option !== undefined);
    if (!answers.length) continue;
    const latest = answers.reduce((first, second) => better("pick", first, second));
    picks.push(`${question}:${latest.option}`);
    pickedAt[question] = latest.at;
  }
  return { ...newer, picks, pickedAt };
}
