// The kinds of entry that make up a learner's progress, and what a valid one looks like.
// A key is `kind:id`. An entry may have more fields than its kind requires, and keeps them.

/**
 * @typedef {{ at: number, [field: string]: any }} Entry `at` is when it was written.
 * @typedef {Map<string, Entry>} Progress
 * @typedef {Entry & { step: number, due: number, relapses?: number, knownAt?: number }} Review
 * @typedef {Entry & {
 *   questions: string[], picks: string[], marked: boolean, pickedAt?: Record<string, number>
 * }} Paper Each pick is `question:option`.
 * @typedef {(value: any) => boolean} Rule
 */

export const PROJECT_VERSION = 2;

/** @type {Rule} */
const isText = (value) => typeof value === "string";
/** @type {Rule} */
const isFlag = (value) => typeof value === "boolean";
/** @type {Rule} */
const isTime = (value) => typeof value === "number" && !Number.isNaN(new Date(value).getTime());
/** @type {Rule} */
const isCount = (value) => Number.isInteger(value) && value >= 0;
/** @type {Rule} */
const isListOfText = (value) => Array.isArray(value) && value.every(isText);
/** @type {Rule} */
export const isObject = (value) => value?.constructor === Object;
/** @type {Rule} */
const isTableOfTimes = (value) => isObject(value) && Object.values(value).every(isTime);
/** @type {(rule: Rule) => Rule} */
const optional = (rule) => (value) => value === undefined || rule(value);
/** @type {(rule: Rule) => Rule} */
const orNull = (rule) => (value) => value === null || rule(value);
/** @type {(fields: Record<string, Rule>) => Rule} */
const having = (fields) => (value) =>
  Object.entries(fields).every(([field, isValid]) => isValid(value?.[field]));
/** @type {Rule} Its keys are a user's, so one of them may be "constructor". */
const isTableOfText = (value) => value instanceof Object && Object.values(value).every(isText);

const isFile = having({ name: isText, text: isText });
const WORKBENCH_INPUTS = { descriptions: isTableOfText, system: isText };
const WORKBENCH_REPLIES = {
  answerer: having({ kind: isText }),
  replies: isTableOfText,
  startedAt: isTime,
};
const isRun = having({
  ...WORKBENCH_INPUTS,
  ...WORKBENCH_REPLIES,
  tools: optional(isFile),
  requests: optional(isFile),
});
const isStoppedRun = having({ ...WORKBENCH_REPLIES, afresh: isFlag });

/** @type {Record<string, Record<string, Rule>>} */
const FIELDS = {
  edit: { text: isText, base: isText },
  kept: { text: isText, why: isText },
  solved: {},
  check: { passed: isFlag },
  answer: { option: isText, right: isFlag },
  review: { step: isCount, due: isTime, relapses: optional(isCount), knownAt: optional(isTime) },
  exam: {
    questions: isListOfText,
    picks: isListOfText,
    marked: isFlag,
    pickedAt: optional(isTableOfTimes),
  },
  // A `Project` of workbench/types.d.ts, as workbench/saved-projects.js stores it.
  workbench: {
    ...WORKBENCH_INPUTS,
    version: (value) => value === PROJECT_VERSION,
    id: isTime,
    tools: orNull(isFile),
    requests: orNull(isFile),
    latest: orNull(isRun),
    baseline: orNull(isRun),
    keepsBaseline: isFlag,
    unfinished: (value) => Array.isArray(value) && value.every(isStoppedRun),
  },
};

/** @param {string} key */
export function kindOf(key) {
  return key.split(":")[0];
}

/**
 * The `lesson:cell` that the key of an edit or of kept text belongs to.
 * @param {string} key
 */
export function cellOf(key) {
  return key.split(":").slice(1, 3).join(":");
}

/**
 * @param {string} key
 * @param {any} value
 * @returns {value is Entry}
 */
export function isEntry(key, value) {
  const kind = kindOf(key);
  if (!Object.hasOwn(FIELDS, kind) || !isTime(value?.at)) return false;
  return having(FIELDS[kind])(value);
}

/**
 * A value from storage or from a file, in today's form. In version 1 a project had no id and at
 * most one stopped run, and its runs called their answerer `judge`.
 * @param {string} key
 * @param {any} value
 */
export function upgraded(key, value) {
  if (kindOf(key) !== "workbench" || value?.version !== 1) return value;
  const { at, latest, baseline, unfinished } = value;
  /** @param {any} run */
  const renamed = ({ judge, ...run }) => ({ ...run, answerer: judge });
  return {
    ...value,
    version: PROJECT_VERSION,
    id: at,
    latest: latest && renamed(latest),
    baseline: baseline && renamed(baseline),
    unfinished: unfinished ? [{ ...renamed(unfinished), startedAt: at, afresh: false }] : [],
  };
}

/**
 * Whether this is the empty project that Start over opens. It is not progress.
 * @param {string} key
 * @param {Entry} entry
 */
export function isBlankProject(key, { tools, latest }) {
  return kindOf(key) === "workbench" && !tools && !latest;
}

/**
 * An object as text, the same in whatever order its fields were written.
 * @param {object} fields
 */
export function sortedText(fields) {
  return JSON.stringify(Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * A short name for a text, the same in every browser. It is the 64-bit FNV-1a hash, because the
 * browser's own digests are asynchronous and are missing on a plain HTTP host.
 * @param {string} text
 */
export function fingerprint(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}
