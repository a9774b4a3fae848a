import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { browserWith, store } from "./fake-browser.js";
import { fc } from "./properties.js";

test("any text is read back as it was written, with its time and extra fields", (t) => {
  t.mock.method(Date, "now", () => 7);
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      browserWith();
      assert.equal(store.write("edit:a:b", { text, base: "1", extra: 2 }), true);
      assert.deepEqual(store.read("edit:a:b"), { at: 7, text, base: "1", extra: 2 });
    }),
  );
});

test("a write that storage refuses reports it, warns once, and can still be read", () => {
  const browser = browserWith();
  browser.room = 0;
  assert.equal(store.write("solved:a:b", { at: 1 }), false);
  assert.equal(store.write("solved:a:c", { at: 1 }), false);
  assert.equal(store.entries().length, 2);
  assert.equal(browser.warnings.length, 1);
  assert.match(browser.warnings[0].children[0], /is full/);
  browser.room = 1;
  assert.equal(store.write("solved:a:b", { at: 2 }), true);
  assert.deepEqual(store.read("solved:a:b"), { at: 2 });
});

test("what was refused is stored once this tab or another makes room, and the warning goes", async () => {
  for (const makeRoom of [() => store.write("solved:a:b", null), (tab) => tab.fire("storage")]) {
    const browser = browserWith([["solved:a:b", {}]]);
    browser.room = 0;
    store.write("solved:a:c", { at: 1 });
    await setImmediate();
    assert.equal(browser.warnings.length, 1);
    browser.room = 1;
    makeRoom(browser);
    await setImmediate();
    assert.equal(localStorage["toolcourse:1:solved:a:c"], '{"at":1}');
    assert.deepEqual(browser.warnings, []);
  }
});

test("what was refused does not overwrite what another tab has stored since", () => {
  const browser = browserWith();
  browser.room = 0;
  store.write("solved:a:b", { at: 1 });
  browser.room = 2;
  localStorage.setItem("toolcourse:1:solved:a:b", '{"at":2}');
  browser.fire("storage");
  assert.equal(localStorage["toolcourse:1:solved:a:b"], '{"at":2}');
  assert.equal(browser.warnings.length, 1);
});

test("keeping code reports success only once the code is in storage", () => {
  const browser = browserWith();
  browser.room = 0;
  assert.equal(store.keep("a:b", "x = 1", "Why."), false);
  assert.equal(store.keep("a:b", "x = 1", "Why."), false);
  browser.room = 1;
  assert.equal(store.keep("a:b", "x = 1", "Why."), true);
  assert.equal(store.keep("a:b", "x = 1", "Another reason."), true);
  assert.equal(Object.keys(localStorage).length, 1);
});

for (const [key, stored] of [
  ["edit:a:b", "{not JSON"],
  ["edit:a:b", "null"],
  ["edit:a:b", '{"at":1,"text":7,"base":"1"}'],
  ["kept:a:b:c", '{"at":1,"text":"x"}'],
  ["solved:a:b", "{}"],
  ["check:a:b", '{"at":1,"passed":"yes"}'],
  ["answer:q", '{"at":1,"option":"a","right":1}'],
  ["review:q", '{"at":1,"step":-1,"due":1}'],
  ["review:q", '{"at":1,"step":0,"due":1e300}'],
  ["review:q", '{"at":1,"step":0,"due":1,"relapses":"2"}'],
  ["exam:current", '{"at":1,"questions":[1],"picks":[],"marked":false}'],
  ["exam:current", '{"at":1,"questions":[],"picks":[],"marked":false,"pickedAt":{"q":"now"}}'],
  ["constructor:a", '{"at":1}'],
]) {
  test(`${key} is not read when it holds ${stored}`, () => {
    browserWith();
    localStorage.setItem(`toolcourse:1:${key}`, stored);
    assert.equal(store.read(key), null);
    assert.deepEqual(store.entries(), []);
  });
}

test("erasing removes damaged entries too, and nothing of another site's", () => {
  browserWith([["solved:a:b", {}]]);
  localStorage.setItem("toolcourse:1:edit:a:b", "{not JSON");
  localStorage.setItem("theme", "dark");
  store.erase();
  assert.deepEqual({ ...localStorage }, { theme: "dark" });
});

test("a watcher hears of changes in this tab and in others, and of a restored page", () => {
  const browser = browserWith();
  const heard = [];
  store.watch((key) => heard.push(key));
  store.write("solved:a:b", {});
  browser.fire("storage", { key: "toolcourse:1:answer:q" });
  browser.fire("storage", { key: "theme" });
  browser.fire("storage", { key: null });
  browser.fire("pageshow", { persisted: false });
  browser.fire("pageshow", { persisted: true });
  assert.deepEqual(heard, ["solved:a:b", "answer:q", null, null]);
});
