import assert from "node:assert/strict";
import { test } from "node:test";
import { isPlaceholder, withoutKey } from "../../../tutorial_lib/browser/live/hide-key.js";

const KEY = "sk-a/b+c.(1)";

test("a key is hidden however a server escapes it", () => {
  const inJson = KEY.replace("/", "\\/").replace("+", "\\u002B");
  for (const written of [KEY, inJson, encodeURIComponent(KEY), KEY.replace("/", "&#x2F;")]) {
    assert.equal(withoutKey(`<${written}> <${written}>`, KEY), "<[key]> <[key]>");
  }
});

test("a right guess at part of a key looks the same as a wrong one", () => {
  assert.equal(withoutKey("sk-a/b+c sk-a/b+d", KEY), "sk-a/b+c sk-a/b+d");
});

test("with no key, nothing changes", () => {
  assert.equal(withoutKey("text", ""), "text");
});

test("a placeholder is hidden only as a word of its own, and a real key anywhere", () => {
  assert.equal(withoutKey("maximum context, key x.", "x"), "maximum context, key [key].");
  assert.equal(withoutKey(`a${KEY}z`, KEY), "a[key]z");
  assert.deepEqual(["EMPTY", "anything", "token-ab", KEY].map(isPlaceholder), [
    true,
    true,
    false,
    false,
  ]);
});
