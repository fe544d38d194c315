import { expect, test } from "bun:test";
import { HOOK_RUNTIMES } from "../../src/guard/hook/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { dialects, openHook } from "./hook-host.ts";
import { UPLOAD } from "./setup.ts";

const newFolder = useFolders();
const WRONG_VALUES = [undefined, null, 7, true, [], {}];

/** The event with each field in turn, at any depth, left out or given a value of another type. */
function* damage(event: object) {
  for (const [name, value] of Object.entries(event)) {
    const inner = typeof value === "object" && !Array.isArray(value) ? damage(value) : [];
    for (const wrong of [...WRONG_VALUES, ...inner]) yield { ...event, [name]: wrong };
  }
}

test.each(HOOK_RUNTIMES)("%s: failing closed, no damaged field lets an upload through", async (agent) => {
  const home = newFolder();
  const hook = await openHook(home, { mode: "block", failClosed: true });
  const events = [...damage(dialects(home)[agent].call({ command: UPLOAD }))];
  expect(events.length).toBeGreaterThan(20);
  const passed = [];
  for (const event of events) {
    if (!JSON.stringify((await hook.send(event, { agent })) ?? "").includes("Blocked by secops")) passed.push(event);
  }
  expect(passed).toEqual([]);
});
