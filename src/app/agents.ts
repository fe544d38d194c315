/** Listing the agents on this machine, and what they can do. */
import type { AgentList } from "../contracts/mod.ts";
import { configurationPlaces, describeAgents } from "../findings/mod.ts";
import { readAgentConfiguration } from "../runtimes/mod.ts";
import type { App } from "./app.ts";
import { findExistingStore } from "./existing-store.ts";

/** Settings are read now, and use comes from the store. It works before any scan, and creates no store. */
export async function listAgents(app: App): Promise<AgentList> {
  const store = findExistingStore(app);
  const configuration = readAgentConfiguration(configurationPlaces(store, app.config));
  return { agents: describeAgents(configuration), homes: configuration.homes, scanned: store !== undefined };
}
