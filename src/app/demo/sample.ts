/** The demo for the command line. */
import { join } from "node:path";
import { writeDemo } from "../evaluation/mod.ts";
import { runLive } from "../scan.ts";
import { importDemoAdvisories } from "./advisories.ts";
import { addServer, writeAgentSettings } from "./agent-settings.ts";
import { EVERYDAY_SESSIONS } from "./everyday-sessions.ts";
import { createDemoMachine } from "./machine.ts";
import { writeTranscripts } from "./transcripts.ts";

export interface DemoSample {
  folder: string;
  dataDir: string;
  /** The agents' folders, whose transcripts are still to be scanned. */
  paths: string[];
}

/** Writes a made-up machine into a temporary folder, which stays for the user to explore. */
export async function writeDemoSample(): Promise<DemoSample> {
  const machine = createDemoMachine();
  const { folder, state, config } = machine;
  using store = machine.store;
  const paths = [state, join(config.home, ".claude"), join(config.home, ".codex")];
  await writeAgentSettings(machine);
  await importDemoAdvisories(machine);
  // This scan finds only settings, and takes them as the baseline.
  await runLive(store, config, { notify: false, recordHistory: false, writeReports: false });
  await addServer(machine);
  await writeTranscripts(machine, EVERYDAY_SESSIONS);
  writeDemo(state, new Date());
  return { folder, dataDir: config.dataDir, paths };
}
