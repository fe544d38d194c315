/** Times the guard in whichever runtime starts this. `bench/guard.ts` gives it a data folder, and sessions on stdin. */
import { readFileSync } from "node:fs";
import { openGuard } from "../src/guard/mod.ts";

export interface Pass {
  /** Milliseconds for each call. */
  times: number[];
  /** The reasons of the calls that were blocked. */
  blocked: string[];
}

const PASSES = 3;

const sessions: string[][] = JSON.parse(readFileSync(0, "utf8"));
const guard = openGuard({
  dataDir: process.argv[2] ?? "",
  runtime: "bench",
  // Fail closed, so that an error in the guard shows up as a blocked call and not as a fast one.
  overrides: { mode: "block", failClosed: true },
});

function pass(): Pass {
  const { times, blocked }: Pass = { times: [], blocked: [] };
  for (const [index, commands] of sessions.entries()) {
    const session = String(index);
    for (const command of commands) {
      const call = {
        session,
        callId: String(times.length),
        tool: "exec",
        params: { command },
        cwd: "/home/dev/project",
      };
      const start = performance.now();
      const { action, reason = "" } = guard.before(call);
      times.push(performance.now() - start);
      if (action === "block") blocked.push(reason);
      guard.after({ ...call, result: "" });
    }
    guard.end(session);
  }
  return { times, blocked };
}

const passes = Array.from({ length: PASSES }, pass);
const { reason } = guard.before({ session: "", tool: "exec", params: { command: "npm i secops-denied.invalid" } });
if (!reason?.includes("denied-package")) throw new Error("Cannot trust the figures: a denied package was let through");
console.log(JSON.stringify(passes));
