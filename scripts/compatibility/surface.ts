/** Observes everything in a release that another program can depend on. The recorder and the test both call this. */
import { join } from "node:path";
import { allEnded } from "./all-ended.ts";
import { observeCommands } from "./commands.ts";
import { observeExports } from "./exports.ts";
import { Facts } from "./facts.ts";
import { observeServers } from "./http/servers.ts";
import { fleet } from "./journey/fleet.ts";
import { deliveries, guard, plugin } from "./journey/integrations.ts";
import { Journey } from "./journey/journey.ts";
import { ontology } from "./journey/ontology.ts";
import { longRunning, operations } from "./journey/operations.ts";
import { actions, cases } from "./journey/response.ts";
import { mistakes, reports, scan, triage, tuning } from "./journey/scanning.ts";
import { releases, supplyChain } from "./journey/supply-chain.ts";
import { Machine } from "./machine.ts";
import { observeNames } from "./names.ts";
import { compiled, localEdge } from "./release.ts";
import { writeSamples } from "./samples.ts";
import { startServices } from "./services.ts";
import { shapeOf, textAt } from "./shape.ts";
import { columnsOf, edgeDatabase } from "./tables.ts";

/** Each is a file in `tests/fixtures/<version>/surface/`. */
export const PARTS = ["commands", "output", "routes", "requests", "exports", "names"] as const;

export interface Surface {
  facts: Record<(typeof PARTS)[number], Facts>;
  /** The steps and requests that did not have the expected result. */
  problems: string[];
}

/** Each stage uses the data left by the earlier ones. */
const STAGES = [mistakes, scan, triage, supplyChain, releases, reports, tuning, cases, actions, ontology];
const LAST_STAGES = [deliveries, guard, plugin, operations];

async function runJourney(journey: Journey, folder: string): Promise<Omit<Surface["facts"], "commands" | "exports">> {
  const { machine } = journey;
  const names = new Facts();
  const host = new Machine(localEdge(machine.release.checkout), join(folder, "edge-host"));
  await writeSamples(machine);
  await using edge = await host.start(["--port", "0"]);
  const url = textAt(edge.json, "url");
  journey.facts.add("bun run edge --port 0", shapeOf(edge.json));

  for (const stage of STAGES) await stage(journey);
  await fleet(journey, url);
  for (const stage of LAST_STAGES) await stage(journey);
  await observeNames(names, journey);
  const servers = await observeServers(journey, url);
  await edge.stop();
  names.add("tables of the core", columnsOf(join(machine.data, "secops.db")));
  names.add("tables of the edge", columnsOf(edgeDatabase(host.data)));
  return { output: journey.facts, names, ...servers };
}

/** The steps that need none of the journey's data. They run in parallel with it, on a second machine. */
async function runIndependentSteps(journey: Journey): Promise<Facts> {
  await longRunning(journey);
  return observeCommands(journey.machine);
}

/** Runs the checkout's own code, in a scratch `folder`. */
export async function observeSurface(checkout: string, folder: string): Promise<Surface> {
  const [release, exports] = await allEnded([compiled(checkout, folder), observeExports(checkout)]);
  await using services = startServices();
  const journey = new Journey(new Machine(release, join(folder, "laptop")), services);
  const [commands, rest] = await allEnded([
    runIndependentSteps(journey.on(new Machine(release, join(folder, "second")))),
    runJourney(journey, folder).catch((cause: Error) => {
      throw new Error(["Cannot finish the journey:", ...journey.problems, cause.message].join("\n"), { cause });
    }),
  ]);
  return { facts: { commands, exports, ...rest }, problems: journey.problems };
}
