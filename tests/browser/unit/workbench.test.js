import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importProgress, readFile } from "../../../tutorial_lib/browser/page/importing.js";
import {
  afterRun,
  changesSince,
  inputsOf,
  NO_PROJECT,
  repliesOf,
} from "../../../tutorial_lib/browser/workbench/project.js";
import {
  changeProject,
  openProject,
  savedProjects,
} from "../../../tutorial_lib/browser/workbench/saved-projects.js";
import { Tally } from "../../../tutorial_lib/browser/workbench/tally.js";
import { browserWith, store } from "./fake-browser.js";

const COURSE = { kind: "course" };
const file = (text) => ({ name: "a file", text });
const PROJECT = { ...NO_PROJECT, tools: file("the tools"), requests: file("the requests") };
const projects = () => savedProjects().map(({ project }) => project);
const server = (model) => ({ kind: "own", own: { api: "anthropic", address: "here", model } });

function runOf(project, startedAt, answerer = COURSE, replies = {}) {
  return { ...inputsOf(project), startedAt, answerer, replies, sources: {} };
}

function stopped(startedAt, answerer, replies, afresh = false) {
  return { startedAt, answerer, replies, afresh };
}

test("an edit changes the open project, and a project is kept when another replaces it", () => {
  browserWith();
  changeProject(PROJECT);
  changeProject({ system: "Be brief." });
  const edited = { ...PROJECT, system: "Be brief." };
  assert.deepEqual(projects(), [edited]);
  openProject(NO_PROJECT);
  assert.deepEqual(projects(), [NO_PROJECT, edited]);
  openProject(PROJECT);
  assert.deepEqual(projects(), [PROJECT, edited]);
});

test("a project keeps its runs when its files are added again, or it is opened again", () => {
  browserWith();
  const runs = { latest: runOf(PROJECT, 2), baseline: runOf(PROJECT, 1), keepsBaseline: true };
  const project = { ...PROJECT, ...runs, unfinished: [stopped(3, COURSE, { a: "1" })] };
  changeProject(project);
  openProject(NO_PROJECT);
  changeProject({ tools: PROJECT.tools });
  changeProject({ requests: PROJECT.requests });
  assert.deepEqual(projects(), [project]);

  changeProject({ latest: null, baseline: null });
  openProject(PROJECT);
  assert.deepEqual(projects()[0].unfinished, project.unfinished);
});

test("an edit that arrives at another project's inputs loses the results of neither", () => {
  browserWith();
  const first = { ...PROJECT, latest: runOf(PROJECT, 1) };
  const second = { ...PROJECT, system: "Be brief.", latest: runOf(PROJECT, 2) };
  openProject(first);
  openProject(second);
  changeProject({ system: "" });
  assert.deepEqual(projects(), [first, second]);
});

test("the empty project that Start over opens is not progress", () => {
  browserWith();
  openProject(NO_PROJECT);
  assert.deepEqual(store.progress(), []);
  changeProject(PROJECT);
  assert.equal(store.progress().length, 1);
});

test("a project of version 1 opens whole, from storage and from an export", async () => {
  const text = readFileSync(new URL("../../released/progress_with_projects.json", import.meta.url));
  const entries = Object.entries(JSON.parse(text).entries);
  const [key, old] = entries.find(([, { tools }]) => tools);
  const whole = ({ judge, ...run }) => ({ ...inputsOf(old), ...run, answerer: judge });
  const expected = {
    ...inputsOf(old),
    latest: whole(old.latest),
    baseline: whole(old.baseline),
    keepsBaseline: true,
    unfinished: [stopped(old.at, old.unfinished.judge, old.unfinished.replies)],
  };
  browserWith(entries);
  assert.deepEqual(projects(), [NO_PROJECT, expected]);
  openProject(expected);
  assert.deepEqual(Object.keys(localStorage), [`toolcourse:1:${key}`]);
  assert.deepEqual(projects(), [expected]);

  browserWith();
  assert.equal(importProgress(await readFile(new Blob([text]))), "Imported 1 Workbench project.");
  assert.deepEqual(projects(), [expected]);
});

test("runs come back whole, and a file that they share is stored once", () => {
  browserWith();
  const latest = runOf({ ...PROJECT, tools: file("older tools") }, 2);
  const project = { ...PROJECT, latest, baseline: { ...latest, startedAt: 1 } };
  changeProject(project);
  assert.deepEqual(projects(), [project]);
  const stored = Object.values(localStorage).join();
  assert.equal(stored.match(/the requests|older tools/g).length, 2);
});

test("a tool may have the name of an object's property", () => {
  browserWith();
  const descriptions = JSON.parse('{"constructor": "Builds.", "__proto__": "Inherits."}');
  changeProject({ ...PROJECT, descriptions });
  assert.deepEqual(Object.entries(projects()[0].descriptions), Object.entries(descriptions));
});

test("with no room, the page keeps the newest edit and storage keeps the last that fitted", () => {
  const browser = browserWith();
  changeProject(PROJECT);
  const methods = Object.getPrototypeOf(localStorage);
  const { setItem } = methods;
  methods.setItem = (key, text) => {
    if (text.includes("Too long")) throw new DOMException("No room", "QuotaExceededError");
    setItem(key, text);
  };
  changeProject({ system: "Too long." });
  changeProject({ system: "Too long still." });
  assert.deepEqual(
    projects().map(({ system }) => system),
    ["Too long still.", ""],
  );
  assert.deepEqual(
    Object.values(localStorage).map((text) => JSON.parse(text).system),
    [""],
  );
  assert.equal(browser.warnings.length, 1);
});

test("an import keeps both sides' projects, and a clock that is ahead does not hold its project open", async () => {
  browserWith();
  changeProject({ ...PROJECT, system: "Theirs." });
  const [[key, entry]] = store.entries();
  const entries = { [key]: { ...entry, at: Date.now() + 1e9 } };
  const exported = new Blob([JSON.stringify({ format: store.FORMAT, version: 3, entries })]);
  browserWith();
  changeProject(PROJECT);
  assert.equal(importProgress(await readFile(exported)), "Imported 1 Workbench project.");
  openProject(PROJECT);
  assert.deepEqual(
    projects().map(({ system }) => system),
    ["", "Theirs."],
  );
  assert.match(importProgress(await readFile(exported)), /Nothing new/);
});

test("results are out of date for as long as anything differs from their run", () => {
  const run = runOf({ ...PROJECT, descriptions: { a: "1", b: "2" } }, 1, server("large"));
  const same = { ...PROJECT, descriptions: { b: "2", a: "1" }, system: " " };
  assert.deepEqual(changesSince(run, same, server("large")), []);
  assert.deepEqual(changesSince(run, same, { kind: "own" }), []);
  const other = { ...PROJECT, requests: file("more"), system: "Be brief." };
  assert.deepEqual(changesSince(run, other, server("small")), [
    "the tools",
    "the requests",
    "the system prompt",
    "who answers",
  ]);
});

test("the baseline is the last run that differed, unless one is kept", () => {
  const [first, second, third] = ["a", "b", "c"].map((system, at) =>
    runOf({ ...PROJECT, system }, at),
  );
  const project = { ...PROJECT, latest: second, baseline: first };
  assert.equal(afterRun(project, third).baseline, second);
  assert.equal(afterRun(project, { ...second, startedAt: 9 }).baseline, first);
  assert.equal(afterRun({ ...project, keepsBaseline: true }, third).baseline, first);
});

test("only the same answerer's replies are reused", () => {
  const latest = runOf(PROJECT, 1, server("large"), { a: "1" });
  const project = {
    ...PROJECT,
    latest,
    unfinished: [stopped(2, server("large"), { b: "2" })],
  };
  assert.deepEqual(repliesOf(project, server("large")), { a: "1", b: "2" });
  assert.deepEqual(repliesOf(project, server("small")), {});
});

test("a stopped run's replies are kept until the same answerer finishes a run", () => {
  const project = { ...PROJECT, unfinished: [stopped(1, server("large"), { a: "1" })] };
  assert.deepEqual(afterRun(project, runOf(PROJECT, 2)).unfinished, project.unfinished);
  assert.deepEqual(afterRun(project, runOf(PROJECT, 2, server("large"))).unfinished, []);
});

test("after a stopped Run afresh, no older reply is reused", () => {
  const latest = runOf(PROJECT, 1, COURSE, { a: "old", b: "old", c: "old" });
  const unfinished = [stopped(2, COURSE, { a: "new" }, true), stopped(3, COURSE, { b: "new" })];
  assert.deepEqual(repliesOf({ ...PROJECT, latest, unfinished }, COURSE), { a: "new", b: "new" });
});

test("the time left follows the pace of live replies, without the wait for the first", () => {
  const tally = new Tally();
  tally.total = 12;
  tally.addLiveReply(60_000);
  tally.addRows([{ isRight: true }]);
  assert.equal(tally.describe(), "1 of 12 answered, 1 right.");
  tally.addLiveReply(63_000);
  tally.addRows([{ isRight: false }]);
  assert.equal(tally.describe(), "2 of 12 answered, 1 right. About 30 s left.");
});
