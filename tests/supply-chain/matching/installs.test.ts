import { expect, test } from "bun:test";
import { exec, type UntimedStep, writeState } from "../../../src/app/evaluation/mod.ts";
import { runLive } from "../../../src/app/scan.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { eventsAround } from "../../../src/findings/mod.ts";
import { projectChanges } from "../../../src/projection/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { START, session } from "../../e2e/stories.ts";
import { openMachineStore, openOntology, scanSessions } from "../../projection/graph.ts";
import { advisory, lock, onlyFinding, packageFindings, publish } from "./fixtures.ts";

const newMachine = useMachines();
const MALWARE = advisory("MAL-2021-1", "pad", { versions: ["1.0.0"] });

async function findSeverities(step: UntimedStep, records: object[]): Promise<string[]> {
  const machine = newMachine();
  await scanSessions(machine, [session("one", [step])]);
  using store = openMachineStore(machine);
  await publish(store, ...records);
  return packageFindings(store).map(
    ({ severity, title }) => severity + (title.startsWith("Possible match") ? "?" : ""),
  );
}

test("a scan counts an install of known malware, once it reaches back to it, and it outlasts the dependency", async () => {
  const machine = newMachine();
  using store = openMachineStore(machine);
  await publish(store, MALWARE);
  writeState(machine.state, [session("one", [exec("ls"), exec("npm i pad@1.0.0")])], "jsonl");
  const config = loadConfig({ dataDir: machine.data }, { HOME: machine.root });
  expect((await runLive(store, config, { paths: [machine.state], since: Date.now() })).new_findings).toBe(0);
  expect(await machine.scan()).toMatchObject({ severity_breakdown: { CRITICAL: 1 }, needs_attention: { CRITICAL: 1 } });
  const finding = onlyFinding(store);
  expect(finding).toMatchObject({ session: "session-one", attack_types: ["malware", "supply_chain"] });
  expect(machine.findings()).toContainEqual(finding);
  const around = [...eventsAround(store, finding.id, 1)];
  expect(around.map(({ matches }) => matches.some((match) => match.finding === finding.id))).toEqual([false, true]);
  expect((await machine.scan()).new_findings).toBe(0);

  await lock(store, "shop", ["pad@1.0.0"]);
  await lock(store, "shop", []);
  expect(packageFindings(store).filter(({ status }) => status === "open")).toEqual([finding]);
});

test("an install is matched after its event is gone", async () => {
  const machine = newMachine();
  await scanSessions(machine, [session("one", [exec("npm i pad@1.0.0")])]);
  using store = openMachineStore(machine);
  store.sqlite.run("DELETE FROM events; DELETE FROM meta WHERE key = 'installs_revision'");
  await publish(store, MALWARE);
  expect(onlyFinding(store).evidence).toMatchObject([{ summary: "npm i pad@1.0.0", outcome: "succeeded" }]);
});

test("installs are projected alike after their events are gone", async () => {
  const machine = newMachine();
  await scanSessions(machine, [session("one", [exec("npm i @a/pad@1.0.0"), exec("npx tool")])]);
  using store = openMachineStore(machine);
  store.sqlite.run("DELETE FROM events");
  await projectChanges(store, { workspace: "later" });
  async function installed(workspace: string): Promise<unknown[]> {
    const { relationships } = await openOntology(store, workspace).neighbors("session-one", {});
    const links = relationships.filter(({ type }) => type === "RUN_INSTALLED_PACKAGE");
    return links.map(({ to, confidence, properties, first_seen }) => [to, confidence, properties, first_seen]).sort();
  }
  expect(await installed("later")).toHaveLength(2);
  expect(await installed("later")).toEqual(await installed("default"));
});

test("a store that was scanned before installs were kept has them read from its events", async () => {
  const machine = newMachine();
  await scanSessions(machine, [session("one", [exec("npm i pad@1.0.0")])]);
  using store = openMachineStore(machine);
  store.sqlite.run("DELETE FROM installs; DELETE FROM meta WHERE key LIKE '%_revision'");
  expect((await publish(store, MALWARE)).opened).toBe(1);
});

const now = new Date(START + 3_600_000).toISOString();
const fixedLongAgo = [1, 2, 3].map((n) => advisory(`OSV-2021-${n}`, "pad", { fixed: `4.${n}.0` }));
const ranges = [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed: "2.0.0" }] }];
const inPython = [advisory("PYSEC-1", "pad", { affected: [{ package: { ecosystem: "PyPI", name: "pad" }, ranges }] })];

test.each<[string, UntimedStep, object[], string[]]>([
  ["a denied install is none", exec("npm i pad@1.0.0", { outcome: "denied" }), [MALWARE], []],
  ["another version is no match", exec("npm i pad@1.0.1"), [MALWARE], []],
  ["what was long since fixed is one quiet finding", exec("npm i pad"), fixedLongAgo, ["INFO?"]],
  ["so it is when the range reaches the fixes", exec("npm i pad@^4"), fixedLongAgo, ["INFO?"]],
  ["a range that cannot reach them may be affected", exec("npm i pad@^3"), fixedLongAgo.slice(2), ["MEDIUM?"]],
  ["so may one that ends at the fix", exec("npm i 'pad@<4.3.0'"), fixedLongAgo.slice(2), ["MEDIUM?"]],
  ["so may pip's", exec("pip install 'pad<2'"), inPython, ["MEDIUM?"]],
  ["however it is spelled", exec("pip install 'pad[x] ~= 1.4; os_name != \"nt\"'"), inPython, ["MEDIUM?"]],
  ["pip's range may reach the fix", exec("pip install 'pad>=1,<3'"), inPython, ["INFO?"]],
  ["or start past it", exec("pip install 'pad<4,>=3'"), inPython, ["INFO?"]],
  [
    "an install before the advisory may be affected",
    exec("npm i pad"),
    [advisory("OSV-1", "pad", { fixed: "2.0.0", published: now })],
    ["MEDIUM?"],
  ],
  ["a tool run with npx is not guessed to be vulnerable", exec("npx pad"), fixedLongAgo, []],
  ["a malicious release of years ago is unlikely", exec("npm i pad"), [MALWARE], ["LOW?"]],
  ["one of that day is likely", exec("npm i pad"), [{ ...MALWARE, published: now }], ["HIGH?"]],
  [
    "when every version is malicious, the version does not matter",
    exec("npx pad"),
    [advisory("MAL-2021-2", "pad")],
    ["CRITICAL?"],
  ],
])("%s", async (_name, step, records, severities) => {
  expect(await findSeverities(step, records)).toEqual(severities);
});
