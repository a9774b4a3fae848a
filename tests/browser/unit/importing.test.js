import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importProgress, readFile } from "../../../tutorial_lib/browser/page/importing.js";
import { merge } from "../../../tutorial_lib/browser/page/merge.js";
import { anyProgress } from "./any-progress.js";
import { browserWith, store } from "./fake-browser.js";
import { fc } from "./properties.js";

const released = (name) => readFileSync(new URL(`../../released/${name}`, import.meta.url), "utf8");
const EXPORT = JSON.parse(released("progress.json"));
const stored = () => new Map(store.entries());

test("an export from the first release opens unchanged, and the message counts it", async () => {
  browserWith();
  assert.equal(
    importProgress(await readFile(new Blob([released("progress.json")]))),
    "Imported 4 edited cells, 1 set-aside text, 2 solved exercises, 10 checks, 9 answers, " +
      "3 review questions and 1 exam paper.",
  );
  assert.deepEqual(Object.fromEntries(stored()), EXPORT.entries);
});

test("storage that the first release left is read whole", () => {
  browserWith();
  Object.assign(localStorage, JSON.parse(released("local_storage.json")));
  assert.deepEqual(Object.fromEntries(stored()), EXPORT.entries);
});

test("an import stores the merge, and a second one says that nothing is new", () => {
  fc.assert(
    fc.property(anyProgress, anyProgress, (ours, theirs) => {
      browserWith(ours);
      importProgress(theirs);
      assert.deepEqual(stored(), merge(ours, theirs));
      assert.match(importProgress(theirs), /^Nothing new came in/);
      assert.deepEqual(stored(), merge(ours, theirs));
    }),
  );
});

test("the message counts only what is new, and names clashing edits", () => {
  const edit = (at, text) => ["edit:l:c", { at, text, base: "1" }];
  browserWith([edit(1, "ours"), ["check:l:k", { at: 1, passed: true }]]);
  const theirs = new Map([edit(2, "theirs"), ["check:l:k", { at: 2, passed: true }]]);
  assert.equal(
    importProgress(theirs),
    "Imported 1 edited cell and 1 set-aside text. " +
      "In 1 cell the two versions differed, so the older one is set aside.",
  );
});

test("when storage fills during an import, it says so and none of our code is lost", () => {
  fc.assert(
    fc.property(anyProgress, anyProgress, fc.nat(6), (ours, theirs, room) => {
      const browser = browserWith(ours);
      browser.room = room;
      const message = importProgress(theirs);
      const onDisk = Object.entries(localStorage).filter(([key]) =>
        key.startsWith("toolcourse:1:"),
      );
      const texts = onDisk.map(([, value]) => JSON.parse(value).text);
      for (const { text } of ours.values()) assert.ok(text === undefined || texts.includes(text));
      assert.equal(message.includes("stopped part-way"), browser.warnings.length > 0);
    }),
  );
});

test("an import that is tried again stores what was refused before it overwrites anything", () => {
  const edit = (at, text) => ["edit:l:c", { at, text, base: "1" }];
  const textsInStorage = () => Object.values(localStorage).map((value) => JSON.parse(value).text);
  const browser = browserWith([edit(1, "ours")]);
  for (const room of [0, 1, 0]) {
    browser.room = room;
    assert.match(importProgress(new Map([edit(2, "theirs")])), /stopped part-way/);
    assert.ok(textsInStorage().includes("ours"));
  }
  browser.room = 1;
  assert.equal(importProgress(new Map([edit(2, "theirs")])), "Imported 1 edited cell.");
  assert.deepEqual(textsInStorage().sort(), ["ours", "theirs"]);
});

for (const [what, content, cause] of [
  ["is cut short", released("progress.json").slice(0, 200), /not a whole progress file/],
  ["has no version", { ...EXPORT, version: undefined }, /not a whole progress file/],
  ["has a list of entries", { ...EXPORT, entries: [] }, /not a whole progress file/],
  ["is from a later release", { format: EXPORT.format, version: 4 }, /newer version/],
  ["has a damaged entry", { ...EXPORT, entries: { "edit:a:b": { at: 1 } } }, /"edit:a:b" is dam/],
  ["is too large", " ".repeat(30_000_001), /over 30 MB/],
]) {
  test(`a file that ${what} is refused`, async () => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    await assert.rejects(readFile(new Blob([text])), cause);
  });
}
