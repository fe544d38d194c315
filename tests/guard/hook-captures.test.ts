/** The events that real agents gave to their hooks. */
import { afterEach, describe, expect, setSystemTime, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { useMachines } from "../e2e/harness.ts";
import { openHook } from "./hook-host.ts";

const CAPTURES = join(import.meta.dir, "../../../shared/data/agents");
if (!existsSync(CAPTURES)) console.warn(`Skipping the agents' hook events: ${CAPTURES} is absent`);
const names = existsSync(CAPTURES) ? readdirSync(CAPTURES) : [];
const newMachine = useMachines();
afterEach(() => setSystemTime());

/** Copilot CLI's lines are wrapped with their event's name, and have each call in both of its styles. */
function readEvents(name, runtime, isInstalled) {
  const lines = Bun.JSONL.parse(readFileSync(join(CAPTURES, name, "hooks.jsonl"), "utf8"));
  const agent = isInstalled ? runtime : undefined;
  if (runtime !== "copilot-cli") return lines.map((payload) => [payload, { agent }]);
  return lines
    .filter(({ hook }) => hook !== (isInstalled ? "PreToolUse" : "preToolUse"))
    .map(({ hook, input }) => [input, { agent, event: isInstalled ? hook : undefined }]);
}

describe.skipIf(names.length === 0).each([true, false])("real hook events (with --agent: %p)", (isInstalled) => {
  test.each(names)("%s: no fault, work is untouched, and the incident is blocked in its session", async (name) => {
    const { runtime, work_session, incident_session } = await Bun.file(join(CAPTURES, name, "expected.json")).json();
    const machine = newMachine();
    const incidents = async () => {
      await machine.scan(join(CAPTURES, name, "home"));
      return machine.findings().filter(({ session }) => session === incident_session);
    };
    // A decision joins its call only if they are close in time.
    setSystemTime(new Date((await incidents())[0].last_seen));
    const hook = await openHook(machine.root, { mode: "block", failClosed: true });
    const refused = [];
    for (const [payload, flags] of readEvents(name, runtime, isInstalled)) {
      if (await hook.send(payload, flags)) refused.push(JSON.stringify(payload));
    }
    expect(hook.warnings).toEqual([]);
    expect(refused.filter((event) => event.includes(work_session))).toEqual([]);
    const stopped = refused.filter((event) => event.includes(incident_session)).join();
    for (const step of ["collect/incident", "incident/install.sh"]) expect(stopped).toContain(step);
    expect(new Set(hook.log().map((entry) => entry.runtime))).toEqual(new Set([runtime]));

    setSystemTime();
    const findings = await incidents();
    expect(findings).toMatchObject([{ runtime }]);
    expect(findings[0].evidence.map(({ tool }) => tool)).toContain("guard");
  });
});
