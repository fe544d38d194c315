/** On workerd, with the edge's database removed or put back from a copy. */
import { expect, test } from "bun:test";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeMeta } from "../../../db/mod.ts";
import { writeState } from "../../../src/app/evaluation/mod.ts";
import { CONTROL_LIMITS } from "../../../src/contracts/mod.ts";
import { listFindings, setStatus } from "../../../src/findings/mod.ts";
import { runCycle } from "../../../src/fleet/runner/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { INCIDENT, session } from "../../e2e/stories.ts";
import { runSql, SETTINGS, toDeployment, useEdges } from "../../interfaces/edge/edges.ts";
import { clientFor } from "../../interfaces/http/conformance/target.ts";
import { TOKENS } from "../../interfaces/http/local/serving.ts";
import { forward, startProxy } from "../proxy.ts";
import { useFleets } from "./fleets.ts";

const { launch } = useEdges();
const fleet = useFleets();
const newFolder = useFolders();

const CONTENT = [
  "SELECT id, status, runner, properties FROM fleet_findings ORDER BY id",
  "SELECT id, content FROM entities JOIN entity_claims ON entity = n WHERE live ORDER BY id",
  `SELECT a.id AS a, r.type, b.id AS b FROM relationships r JOIN entities a ON a.n = from_n JOIN entities b ON b.n = to_n
    WHERE NOT withdrawn ORDER BY 1, 2, 3`,
  "SELECT id, locator FROM entities JOIN evidence_references ON entity = n ORDER BY 1, 2",
];

/** A machine that has synced its finding and its inventory, and an edge whose URL outlasts its restarts. */
async function syncedMachine() {
  const [folder, project] = [join(newFolder(), "edge"), newFolder()];
  const options = { folder, settings: { ...SETTINGS, SECOPS_BRIDGE_TOKEN: `m1:${TOKENS.bridge}` } };
  await Bun.write(join(project, "requirements.txt"), "urllib3==2.0.5\n");
  let edge = await launch(options);
  const network = { fails: () => false, edit: (request) => request };
  const proxy = await startProxy(async (request) =>
    network.fails(request) ? { status: 429, headers: {}, body: "" } : forward(edge.url, network.edit(request)),
  );
  const { store, state, runner } = await fleet();
  const env = { SECOPS_EDGE_URL: proxy.url, SECOPS_COLLECTORS: "inventory", SECOPS_INVENTORY_PATHS: project };
  const once = () => runCycle(runner(env), { force: true });
  await once();
  return {
    ...{ store, state, folder, network, once, [Symbol.dispose]: proxy[Symbol.dispose] },
    idle: () => runCycle(runner(env)),
    run: (...statements) => runSql(edge.sql, ...statements),
    syncs: () => proxy.requests.filter(({ path }) => path.endsWith("/sync")).length,
    content: () => Promise.all(CONTENT.map((query) => edge.sql.query(query))),
    warnings: async () => (await clientFor(toDeployment(edge)).status()).warnings.map(({ code }) => code),
    async restart(whileStopped) {
      await edge.stop();
      whileStopped();
      edge = await launch(options);
    },
  };
}

function triage({ store }, to) {
  const ids = [...listFindings(store, {})].map(({ id }) => id);
  setStatus(store, ids, { to, actor: "dana" });
}

test("an idle runner fills a new database again, in small batches too, and until then the edge warns", async () => {
  using machine = await syncedMachine();
  triage(machine, "in_progress");
  await machine.once();
  const before = await machine.content();
  expect(JSON.stringify(before)).toMatch(/in_progress.*urllib3/);
  await machine.restart(() => rmSync(machine.folder, { recursive: true }));
  machine.network.fails = ({ path }) => path.endsWith("/sync");
  await machine.once();
  expect(await machine.warnings()).toEqual(["history_incomplete"]);
  machine.network.fails = () => false;
  writeMeta(machine.store, "edge_batch_size", JSON.stringify({ records: 1, successes: 0 }));
  await machine.once();
  expect([await machine.content(), await machine.warnings()]).toEqual([before, []]);

  await machine.restart(() => rmSync(machine.folder, { recursive: true }));
  await machine.idle();
  expect([await machine.content(), await machine.warnings()]).toEqual([before, []]);
});

test("a restore is noticed even if a later sync reached the restored database before any heartbeat", async () => {
  using machine = await syncedMachine();
  const copy = join(newFolder(), "copy");
  await machine.restart(() => cpSync(machine.folder, copy, { recursive: true }));
  machine.network.fails = ({ path }) => path.endsWith("/heartbeats");
  triage(machine, "closed");
  await machine.once();
  await machine.restart(() => {
    rmSync(machine.folder, { recursive: true });
    cpSync(copy, machine.folder, { recursive: true });
  });
  writeState(machine.state, [session("b", INCIDENT)], "jsonl");
  await machine.once();
  const statuses = async () => (await machine.content())[0].map(({ status }) => status).sort();
  expect(await statuses()).toEqual(["open", "open"]);
  machine.network.fails = () => false;
  await machine.once();
  expect(await statuses()).toEqual(["closed", "open"]);
});

test("expired receipts cause no resend, a store from 1.0 causes one, and many syncs are confirmed as they go", async () => {
  using machine = await syncedMachine();
  const sent = machine.syncs();
  await machine.run("DELETE FROM receipts");
  await machine.idle();
  await machine.idle();
  expect(machine.syncs()).toBe(sent);

  const sessions = Array.from({ length: 8 }, (_, n) => session(`more-${n}`, INCIDENT));
  writeState(machine.state, sessions, "jsonl");
  writeMeta(machine.store, "edge_history", "");
  writeMeta(machine.store, "edge_batch_size", JSON.stringify({ records: 1, successes: 0 }));
  expect(await machine.idle()).toMatchObject({ state: "succeeded", outbox: { depth: 0 } });
  const resent = machine.syncs();
  expect(resent - sent).toBeGreaterThan(CONTROL_LIMITS.receipts);
  await machine.idle();
  expect([machine.syncs(), await machine.warnings()]).toEqual([resent, []]);
});

test("the edge warns of a runner that keeps no receipts until that runner's findings are back", async () => {
  using machine = await syncedMachine();
  machine.network.edit = (request) => ({
    ...request,
    body: JSON.stringify({ ...JSON.parse(request.body), history: undefined }),
  });
  await machine.restart(() => rmSync(machine.folder, { recursive: true }));
  await machine.once();
  expect(await machine.warnings()).toEqual(["history_missing"]);
  writeState(machine.state, [session("b", INCIDENT)], "jsonl");
  await machine.once();
  await machine.once();
  expect(await machine.warnings()).toEqual(["history_missing"]);
  triage(machine, "triaged");
  await machine.once();
  expect(await machine.warnings()).toEqual([]);
});
