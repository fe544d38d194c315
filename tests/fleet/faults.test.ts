import { expect, test } from "bun:test";
import { exec, type ScriptedSession, writeState } from "../../src/app/evaluation/mod.ts";
import type { Claim, Command, NewCommand } from "../../src/contracts/mod.ts";
import { readFinding, setStatus } from "../../src/findings/mod.ts";
import { type CycleReport, outboxDepth } from "../../src/fleet/runner/mod.ts";
import { hostedPages } from "../../src/projection/mod.ts";
import { exitOf, type Machine, useMachines } from "../e2e/harness.ts";
import { INCIDENT, session } from "../e2e/stories.ts";
import { configure, TOKENS } from "../interfaces/http/local/serving.ts";
import { dumpOntologyContent, openMachineStore, openOntology } from "../projection/graph.ts";
import { type EdgeProcess, openD1, spawnEdge } from "./edge-process.ts";
import { forward, type ProxiedRequest, type ProxiedResponse, type Relay, startProxy } from "./proxy.ts";

const SEED = Number(process.env.FAULT_SEED ?? 5);
const NAMES = ["alder", "birch", "cedar"];
const MAX_ROUNDS = 40;
const newMachine = useMachines();

/** `cut`, `half` and the two kills come after the edge's commit. A `late` request arrives when all else is over. */
type Fault = "drop" | "delay" | "duplicate" | "late" | "cut" | "half" | "kill-runner" | "kill-edge";

/** Each is assigned once, in an order and to a runner that the seed decides, so every one happens in every run. */
const FAULTS: Record<string, Fault[]> = {
  sync: ["drop", "delay", "duplicate", "late", "cut", "cut", "half", "kill-runner", "kill-runner", "kill-edge"],
  heartbeats: ["drop", "duplicate", "cut", "kill-runner"],
  snapshots: ["delay", "duplicate", "cut"],
  claim: ["duplicate", "cut", "kill-runner"],
  report: ["drop", "duplicate", "cut", "kill-runner", "kill-edge"],
};

interface Member {
  name: string;
  token: string;
  machine: Machine;
  sessions: ScriptedSession[];
  /** The faults that it has yet to meet, by route. */
  pendingFaults: Map<string, Fault[]>;
  process?: Bun.Subprocess;
  /** A command that it was holding when it was killed. */
  abandoned?: string;
}

function assignFaults(members: Member[]): void {
  for (const [index, [route, faults]] of Object.entries(FAULTS).entries()) {
    const pending = faults
      .map((fault, at) => ({ fault, rank: Bun.hash.xxHash32(`${route} ${at}`, SEED) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ fault }) => fault);
    for (const [memberIndex, { pendingFaults }] of members.entries()) {
      pendingFaults.set(
        route,
        pending.filter((_, at) => (at + index) % members.length === memberIndex),
      );
    }
  }
}

/** The network between the runners and the edge, and the edge's supervisor. */
class FaultyNetwork implements AsyncDisposable {
  readonly happened: string[] = [];
  readonly late: ProxiedRequest[] = [];
  /** The edge's responses, whether or not they reached the runner. */
  readonly responses: { request: ProxiedRequest; response: ProxiedResponse }[] = [];
  edge: Promise<EdgeProcess>;
  #url = "";
  /** How often each command has been claimed. Only a first attempt is disturbed, since a third lost lease fails it. */
  readonly #attempts = new Map<string, number>();

  constructor(
    readonly host: Machine,
    readonly members: Member[],
  ) {
    this.edge = this.#start();
  }

  async #start(previous?: EdgeProcess): Promise<EdgeProcess> {
    await previous?.kill();
    const edge = await spawnEdge(this.host);
    this.#url = edge.url;
    return edge;
  }

  async send(request: ProxiedRequest): Promise<ProxiedResponse | undefined> {
    const response = await forward(this.#url, request);
    if (response) this.responses.push({ request, response });
    return response;
  }

  readonly relay: Relay = async (request) => {
    const member = this.members.find(({ token }) => request.headers.authorization === `Bearer ${token}`) as Member;
    const [route = "", id = ""] = request.path.split("/").reverse();
    const pending = route === "report" && this.#attempts.get(id) !== 1 ? [] : (member.pendingFaults.get(route) ?? []);
    const [fault] = pending;
    const recordFault = (): void => void this.happened.push(`${route} ${pending.shift()}`);
    if (fault === "drop" || fault === "late") {
      if (fault === "late") this.late.push(request);
      return void recordFault();
    }
    if (fault === "delay") await Bun.sleep(400);
    const [response, copy] = await Promise.all([this.send(request), fault === "duplicate" && this.send(request)]);
    // A fault after the commit waits for a request that did commit.
    if (!response || response.status >= 300 || copy === undefined) return response;
    const command = route === "claim" ? (JSON.parse(response.body) as Claim).command : undefined;
    if (command) this.#attempts.set(command.id, command.attempts);
    if (!fault || (route === "claim" && command?.attempts !== 1)) return response;

    recordFault();
    if (fault === "kill-runner") {
      member.abandoned = command?.id;
      member.process?.kill("SIGKILL");
    }
    if (fault === "kill-edge") this.edge = this.edge.then((edge) => this.#start(edge));
    return fault === "delay" || fault === "duplicate" || fault === "half"
      ? { ...response, half: fault === "half" }
      : undefined;
  };

  /** Makes a request as an operator would, and repeats it if the edge was killed meanwhile. */
  async asOperator<T>(request: (client: EdgeProcess["client"]) => Promise<T>): Promise<T> {
    const asked = this.edge;
    return request((await asked).client).catch((error) =>
      asked === this.edge ? Promise.reject(error) : this.asOperator(request),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const member of this.members) member.process?.kill("SIGKILL");
    await (await this.edge).kill();
  }
}

/** Undefined if the runner was killed. */
async function cycle(member: Member): Promise<CycleReport | undefined> {
  const child = member.machine.spawn(["runner", member.machine.state, "--once", "--json"]);
  member.process = child;
  const { code, stdout, stderr } = await exitOf(child);
  if (child.signalCode === "SIGKILL") return undefined;
  if (code !== 0) throw new Error(`The runner ${member.name} ended with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

function addSession({ name, machine, sessions }: Member): void {
  const n = sessions.length;
  sessions.push(session(`${name}-${n}`, [...INCIDENT, exec(`npm install shared@1.0.${n} ${name}-old ${name}-new`)]));
  writeState(machine.state, sessions, "jsonl");
}

test("through lost, late, doubled and cut requests and killed processes, the edge ends equal to the projections", async () => {
  const members = NAMES.map((name): Member => {
    return { name, token: `${TOKENS.bridge}-${name}`, machine: newMachine(), sessions: [], pendingFaults: new Map() };
  });
  const bridge = members.map(({ name, token }) => `${name}:${token}`);
  const host = configure(newMachine(), { SECOPS_BRIDGE_TOKEN: bridge.join(), SECOPS_LEASE_SECONDS: "3" });
  await using network = new FaultyNetwork(host, members);
  using proxy = await startProxy(network.relay);
  for (const [index, member] of members.entries()) {
    configure(member.machine, { SECOPS_EDGE_URL: proxy.url, SECOPS_EDGE_TOKEN: bridge[index] ?? "" });
    addSession(member);
  }
  await network.edge;
  // A first cycle without faults, so that the edge has a finding of each machine to triage.
  expect(await Promise.all(members.map(cycle))).toMatchObject(members.map(() => ({ state: "succeeded" })));
  assignFaults(members);

  const queued: Command[] = [];
  const reports: (CycleReport | undefined)[] = [];
  const commands = async (): Promise<Command[]> =>
    (await network.asOperator((edge) => edge.commands({ limit: 100 }))).items;
  async function queue(command: NewCommand): Promise<void> {
    const key = crypto.randomUUID();
    queued.push(await network.asOperator((edge) => edge.queueCommand(command, { key })));
  }

  async function runWithFaults(member: Member, memberIndex: number): Promise<string> {
    const { name, machine, pendingFaults } = member;
    const finding = machine.findings()[0]?.id ?? "";
    using store = openMachineStore(machine);
    const left = (...routes: string[]): boolean => routes.some((route) => pendingFaults.get(route)?.length);
    for (let round = 0; round < 3 || left(...pendingFaults.keys()); round++) {
      if (round === MAX_ROUNDS) throw new Error(`Faults that ${name} never met: ${JSON.stringify([...pendingFaults])}`);
      addSession(member);
      // The status goes back and forth, so that a value which returns must not be taken for a replay.
      setStatus(store, [finding], { to: round % 2 ? "open" : "triaged", actor: "dev" });
      if (round === 1)
        await openOntology(store).merge({ from: `pkg:npm:${name}-old`, into: `pkg:npm:${name}-new` }, { actor: "dev" });
      if (round === 0 || left("claim", "report")) {
        await queue({ kind: "triage", payload: { finding, disposition: "true_positive", note: `Round ${round}` } });
      }
      if (round === 1) await queue({ kind: "run_cycle", runner: name });
      if (round === 2) await queue({ kind: memberIndex === 0 ? "backfill" : "run_detection" });
      const report = await cycle(member);
      reports.push(report);
      // A killed runner stays down until its lease has expired. This also waits for a killed edge to come back.
      const isHeld = ({ id, state, attempts }: Command): boolean =>
        id === member.abandoned && state === "running" && attempts === 1;
      while ((await commands()).some(isHeld)) await Bun.sleep(200);
    }
    return finding;
  }
  const triaged = await Promise.all(members.map(runWithFaults));

  const isOpen = ({ state }: Command): boolean => ["queued", "running", "recovered"].includes(state);
  for (let round = 0, settled = false; !settled; round++) {
    expect(round).toBeLessThan(MAX_ROUNDS);
    const last = await Promise.all(members.map(cycle));
    settled = last.every((report) => report?.state === "succeeded") && !(await commands()).some(isOpen);
  }
  for (const request of network.late) expect(await network.send(request)).toMatchObject({ status: 200 });
  const ended = await commands();
  await (await network.edge).kill();

  // Every fault was injected, and had a visible effect.
  const planned = Object.entries(FAULTS).flatMap(([route, faults]) => faults.map((fault) => `${route} ${fault}`));
  expect(network.happened.toSorted()).toEqual(planned.toSorted());
  expect(reports.filter((report) => !report).length).toBe(
    planned.filter((fault) => fault.endsWith("kill-runner")).length,
  );
  expect(reports.some((report) => report?.state === "degraded" && report.outbox.depth > 0)).toBe(true);
  expect(network.responses.some(({ response }) => response.headers["idempotent-replayed"] === "true")).toBe(true);
  expect(ended.some(({ attempts }) => attempts > 1)).toBe(true);

  // A key always went with the same bytes.
  const byKey = Map.groupBy(proxy.requests, ({ headers }) => headers["idempotency-key"]);
  byKey.delete(undefined);
  expect([...byKey].filter(([, sent]) => new Set(sent.map(({ body }) => body)).size > 1)).toEqual([]);

  // Each command completed, and was reported under exactly one lease.
  expect(ended.map(({ id }) => id).sort()).toEqual(queued.map(({ id }) => id).sort());
  for (const { id, kind, state } of ended) {
    const accepted = network.responses.filter(
      ({ request, response }) => request.path.endsWith(`${id}/report`) && response.status === 200,
    );
    expect(new Set(accepted.map(({ request }) => request.body)).size).toBe(1);
    expect(kind === "run_cycle" ? ["succeeded", "degraded"] : ["succeeded"]).toContain(state);
  }

  using clean = openMachineStore(newMachine());
  for (const [index, { name, machine, sessions }] of members.entries()) {
    using store = openMachineStore(machine);
    const { id, notes, disposition } = readFinding(store, triaged[index] ?? "");
    const asked = queued.filter(({ payload }) => payload.finding === id).map(({ payload }) => payload.note ?? "");
    expect({ disposition, notes: notes.map(({ text }) => text) }).toEqual({
      disposition: "true_positive",
      notes: asked,
    });
    expect(machine.findings().length).toBe(sessions.length);
    expect(outboxDepth(store)).toEqual({ depth: 0, bytes: 0, set_aside: 0 });
    for (const { bodies } of hostedPages(store, { workspace: "default", runner: name, destination: "clean" })) {
      for (const body of bodies) await openOntology(clean).sync(body, { actor: name });
    }
  }
  using d1 = openD1(host);
  const expected = dumpOntologyContent(clean);
  expect(expected.filter((row) => row.startsWith("merges ")).length).toBe(members.length);
  expect(dumpOntologyContent({ sqlite: d1 })).toEqual(expected);
});
