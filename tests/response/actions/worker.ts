/**
 * Takes one step in its own process. Arguments: DATA_DIR, execute or rollback, ID, and optionally the point at which it
 * is killed.
 */

import { messageOf } from "../../../src/base/mod.ts";
import { executeAction, rollbackAction } from "../../../src/response/actions/mod.ts";
import { createFakeContext } from "./fake-executors.ts";

const [dataDir = "", verb, id = "", killAt] = process.argv.slice(2);
using context = createFakeContext(dataDir);
context.during = (point) => (point === killAt ? process.kill(process.pid, "SIGKILL") : Bun.sleep(20));
console.log("ready");
await Bun.stdin.text();
const work = verb === "execute" ? executeAction : rollbackAction;
console.log(await work(context, id, { actor: "worker" }).then(({ state }) => state, messageOf));
