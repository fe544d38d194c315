/** Targets that fail in each way that the fuzzer must notice. */

import { type Targets, textTarget } from "../../scripts/fuzz/target.ts";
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
  throws: textTarget(["null"], (text) => JSON.parse(text).length, SecopsError),
  hides: textTarget(["a"], () => "skipped: Maximum call stack size exceeded"),
  refuses: textTarget(["a"], refuse, SecopsError),
  spins: textTarget(["a"], spin),
  hoards: textTarget(["a"], hoard),
  exits: textTarget(["a"], () => process.exit(3)),
  sound: textTarget(["a"], (text) => text),
};
