import { expect, test } from "bun:test";
import { createClaimSchedule } from "../../../src/fleet/runner/claim-schedule.ts";
import { runCycle, runLoop } from "../../../src/fleet/runner/mod.ts";
import { useFleets } from "./fleets.ts";

const fleet = useFleets();

function recordRoutes(traffic, edit = (answer) => answer) {
  const routes = [];
  traffic.fault = async (path, forward) => {
    routes.push(path.split("/").at(-1));
    return Response.json(edit(await (await forward()).json()));
  };
  return routes;
}

test("an idle cycle is one request, which brings its snapshot and learns of a command", async () => {
  const { traffic, runner, once, edge } = await fleet();
  await once();
  const routes = recordRoutes(traffic);
  await edge.queueCommand({ kind: "backfill", runner: "m2" });
  await runCycle(runner());
  expect(routes).toEqual(["heartbeats"]);
  expect((await edge.status()).runners).toMatchObject([{ sequence: 2, snapshot: { sequence: 2 }, warnings: [] }]);
  for (const to of [{ runner: "m1" }, {}]) {
    const { id } = await edge.queueCommand({ kind: "backfill", ...to });
    expect((await runCycle(runner())).commands).toMatchObject([{ id, state: "succeeded" }]);
  }
});

test("an edge that answers as 1.0 does gets the snapshot and the claim as requests of their own", async () => {
  const { traffic, runner, once } = await fleet();
  await once();
  const routes = recordRoutes(traffic, ({ commands_waiting, history_missing, ...answer }) => answer);
  await runCycle(runner());
  expect(routes).toEqual(["heartbeats", "snapshots", "claim"]);
});

test("with a poll that was set, an idle edge is asked at that pace", async () => {
  const { runner, edge } = await fleet();
  const stop = new AbortController();
  await runLoop(runner({}, { signal: stop.signal }), {
    pollMs: 10,
    onCycle: () => void edge.queueCommand({ kind: "backfill" }),
    onCommand: () => stop.abort(),
  });
  expect((await edge.commands()).items).toMatchObject([{ state: "succeeded" }]);
});

test("the edge is asked every 150 seconds, and at every poll for ten minutes after its command", () => {
  let seconds = 0;
  const claims = createClaimSchedule(() => seconds * 1000);
  const asked = [];
  for (seconds = 30; seconds <= 1200; seconds += 30) {
    if (!claims.isDue()) continue;
    asked.push(seconds);
    claims.noteAsked([{ origin: seconds === 300 ? "edge" : "local" }]);
  }
  expect(asked).toEqual([150, ...Array.from({ length: 20 }, (_, n) => 300 + n * 30), 1020, 1170]);
});
