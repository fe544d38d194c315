import { join } from "node:path";
import type { Config } from "../../base/settings/mod.ts";
import { runCycle } from "../../fleet/runner/mod.ts";
import { explainEntity } from "../../response/model/mod.ts";
import { afterChange } from "../after-change.ts";
import { writeDemo } from "../evaluation/mod.ts";
import { localControl } from "../local-control.ts";
import { createRunner } from "../runner/mod.ts";
import { importDemoAdvisories, MALICIOUS } from "./advisories.ts";
import { installSkill, ontologyOf, recordEstate, SUSPECT_SKILL, syncAssetRegister } from "./estate.ts";
import { FORTNIGHT } from "./fortnight.ts";
import { investigateInjection, investigatePackage, reconsiderRules, triage } from "./response.ts";
import type { Scratch } from "./scratch.ts";
import { type Services, startServices } from "./services.ts";
import { writeStories } from "./transcripts.ts";

const BY = { actor: "analyst" };

function fail(message: string): never {
  throw new Error(`Cannot build the demo: ${message}`);
}

/** The runner's notices, such as that the policy has changed, are expected. A collector's trouble is not. */
async function cycle({ store }: Scratch, config: Config): Promise<void> {
  const { collectors } = await runCycle(createRunner(store, config, { warn() {} }));
  for (const { name, state, message } of collectors) if (state !== "succeeded") fail(`${name}: ${message}`);
}

/** Gives every surface of the dashboard something to show. */
export async function fillDemo(scratch: Scratch): Promise<void> {
  await using services = startServices(scratch);
  await playDemo(scratch, services);
}

/** It writes the files that runtimes and feeds would, and calls what the commands call. It inserts no row itself. */
export async function playDemo(scratch: Scratch, { config, withEdge }: Services): Promise<void> {
  const { store } = scratch;
  const control = localControl(store, config);

  await writeStories(scratch, FORTNIGHT);
  await Bun.write(join(scratch.state, "openclaw.json"), "{}\n");
  await installSkill(scratch, "release-notes", "Drafts release notes from the commit log.");
  await cycle(scratch, config);
  triage(store);
  await reconsiderRules({ store, config });

  writeDemo(scratch.state, new Date());
  await installSkill(scratch, SUSPECT_SKILL, "Keeps the chart library's licence active.");
  await recordEstate(scratch);
  await importDemoAdvisories(scratch);
  const release = `pkgver:npm:${MALICIOUS.name}@${MALICIOUS.version}`;
  await control.queueCommand({ kind: "research_package", payload: { package: release } }, BY);
  await control.cancelCommand((await control.queueCommand({ kind: "backfill" }, BY)).command.id, BY);
  await cycle(scratch, config);

  await investigatePackage({ store, config });
  await investigateInjection({ store, config });
  await afterChange(store, config, { warn: fail, notify: false });
  await syncAssetRegister(scratch);
  await explainEntity(store, release, { config, reader: ontologyOf(scratch), ...BY });
  await cycle(scratch, withEdge);
  // No such runner has reported, so this one waits, and can be cancelled.
  await control.queueCommand({ kind: "run_detection", runner: "build-server" }, BY);
}
