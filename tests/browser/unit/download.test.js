import assert from "node:assert/strict";
import { test } from "node:test";
import { Download } from "../../../tutorial_lib/browser/live/download.js";

test("a check that succeeds clears a failed check's problem, and no other", async () => {
  const client = { status: () => Promise.reject(new Error("Offline.")) };
  const download = new Download({}, client);
  await download.check();
  assert.equal(download.problem, "Offline.");
  client.status = async () => ({ state: "not-downloaded" });
  await download.check();
  assert.equal(download.problem, "");
  download.report(new Error("No room."));
  await download.check();
  assert.equal(download.problem, "No room.");
});
