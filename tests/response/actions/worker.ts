/** One gate command in a process of its own: DATA_DIR execute|rollback ID, and the point at which it is killed. */

import { messageOf } from "../../../src/base/mod.ts";
import { executeAction, rollbackAction } from "../../../src/response/actions/mod.ts";
import { rigIn } from "./rig.ts";

const [dataDir = "", verb, id = "", fatal] = process.argv.slice(2);
using rig = rigIn(dataDir);
rig.during = (point) => (point === fatal ? process.kill(process.pid, "SIGKILL") : Bun.sleep(20));
console.log("ready");
await Bun.stdin.text();
const work = verb === "execute" ? executeAction : rollbackAction;
console.log(await work(rig, id, { actor: "worker" }).then(({ state }) => state, messageOf));
