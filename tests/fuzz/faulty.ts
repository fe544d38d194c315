/** Targets that fail in each way that the fuzzer must notice. */

import { ofText, type Targets } from "../../scripts/fuzz/target.ts";
import { SecopsError } from "../../src/base/mod.ts";

const held: Buffer[] = [];

function spin(): void {
  for (;;);
}

function hoard(): void {
  for (; held.length < 64; Bun.sleepSync(5)) held.push(Buffer.alloc(2 ** 23, 1));
  Bun.sleepSync(30_000);
}

function refuse(): void {
  throw new SecopsError("No");
}

export const TARGETS: Targets = {
  throws: ofText(["null"], (text) => JSON.parse(text).length, SecopsError),
  hides: ofText(["a"], () => "skipped: Maximum call stack size exceeded"),
  refuses: ofText(["a"], refuse, SecopsError),
  spins: ofText(["a"], spin),
  hoards: ofText(["a"], hoard),
  exits: ofText(["a"], () => process.exit(3)),
  sound: ofText(["a"], (text) => text),
};
