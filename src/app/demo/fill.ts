import type { Config } from "../../base/settings/mod.ts";
import { runCycle } from "../../fleet/runner/mod.ts";
import { explainEntity } from "../../response/llm/mod.ts";
import { afterChange } from "../after-change.ts";
import { writeDemo } from "../evaluation/mod.ts";
import { localControl } from "../local-control.ts";
import { createRunner } from "../runner/mod.ts";
import { importDemoAdvisories, MALICIOUS } from "./advisories.ts";
import { addServer, writeAgentSettings } from "./agent-settings.ts";
import { installSkill, recordInventory, SUSPECT_SKILL } from "./inventory.ts";
import type { DemoMachine } from "./machine.ts";
import { type MockServices, startMockServices } from "./mock-services.ts";
import { openDemoOntology, syncAssetRegister } from "./ontology.ts";
import { PAST_SESSIONS } from "./past-sessions.ts";
import { investigateInjection, investigatePackage, reconsiderRules, reviewSecrets, triage } from "./team-activity.ts";
import { writeTranscripts } from "./transcripts.ts";

const ANALYST = { actor: "analyst" };

function fail(message: string): never {
  throw new Error(`Cannot build the demo: ${message}`);
}

/** The runner's warnings, such as that the policy has changed, are expected. A failing collector is not. */
async function runDemoCycle({ store }: DemoMachine, config: Config): Promise<void> {
  const { collectors } = await runCycle(createRunner(store, config, { warn() {} }));
  for (const { name, state, message } of collectors) if (state !== "succeeded") fail(`${name}: ${message}`);
}

/** Fills the store so that every page of the dashboard has something to show. */
export async function fillDemo(machine: DemoMachine): Promise<void> {
  await using services = startMockServices(machine);
  await buildDemo(machine, services);
}

/** Writes the files that runtimes and feeds would, and then runs the real code on them. It inserts no rows itself. */
export async function buildDemo(machine: DemoMachine, { config, configWithEdge }: MockServices): Promise<void> {
  const { store } = machine;
  const control = localControl(store, config);

  await writeTranscripts(machine, PAST_SESSIONS);
  await writeAgentSettings(machine);
  await runDemoCycle(machine, config);
  triage(store);
  reviewSecrets(store);
  await reconsiderRules({ store, config });

  writeDemo(machine.state, new Date());
  await installSkill(machine, SUSPECT_SKILL, "Keeps the chart library's licence active.");
  await addServer(machine);
  await recordInventory(machine);
  await importDemoAdvisories(machine);
  const release = `pkgver:npm:${MALICIOUS.name}@${MALICIOUS.version}`;
  await control.queueCommand({ kind: "research_package", payload: { package: release } }, ANALYST);
  await control.cancelCommand((await control.queueCommand({ kind: "backfill" }, ANALYST)).command.id, ANALYST);
  await runDemoCycle(machine, config);

  await investigatePackage({ store, config });
  await investigateInjection({ store, config });
  await afterChange(store, config, { warn: fail, notify: false });
  await syncAssetRegister(machine);
  await explainEntity(store, release, { config, reader: openDemoOntology(machine), ...ANALYST });
  await runDemoCycle(machine, configWithEdge);
  // No runner of this name has reported, so the command stays queued and the user can try cancelling it.
  await control.queueCommand({ kind: "run_detection", runner: "build-server" }, ANALYST);
}
