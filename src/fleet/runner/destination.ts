/** Which edge the outbox and the hosted checkpoints belong to, and what happens to them when that changes. */
import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";
import { type HostedOptions, resetHostedCheckpoints } from "../../projection/mod.ts";
import { clearBackoff } from "./backoff.ts";
import type { RunnerContext } from "./context.ts";
import { discardEntries, listOutbox, type OutboxEntry } from "./outbox.ts";
import { readSentHistory, updateSentHistory } from "./sent-history.ts";

/** It is stored as JSON, so its fields cannot be renamed. */
interface Destination {
  url: string;
  workspace: string;
  runner: string;
  /** The runner's `storeGeneration`. */
  lineage: string;
}

export function currentDestination({ edge, workspace, name, storeGeneration }: RunnerContext): Destination {
  return { url: edge?.url ?? "", workspace, runner: name, lineage: storeGeneration };
}

export function storedDestination(store: Store): Destination | undefined {
  const stored = readMeta(store, "edge_destination");
  return stored ? JSON.parse(stored) : undefined;
}

export function toHostedOptions(to: Destination): HostedOptions {
  return { workspace: to.workspace, runner: to.runner, destination: `${to.url} ${to.runner} ${to.lineage}` };
}

/** Undefined until the edge has answered a heartbeat. */
export function edgeAcceptsServers(store: Store): boolean | undefined {
  const stored = readMeta(store, "edge_accepts_servers");
  return stored ? stored === "1" : undefined;
}

export function noteAcceptsServers(store: Store, accepts: boolean): void {
  if (edgeAcceptsServers(store) !== accepts)
    store.write(() => writeMeta(store, "edge_accepts_servers", Number(accepts)));
}

/** The entries whose bodies name another runner or workspace. They are replaced when the projection starts again. */
export function outdatedEntries(runner: RunnerContext): OutboxEntry[] {
  const earlier = storedDestination(runner.store);
  const renamed = earlier?.runner !== runner.name;
  const moved = earlier?.workspace !== runner.workspace;
  return listOutbox(runner.store).filter(({ kind }) => renamed || (moved && kind === "sync"));
}

/** Starts the projection again if the edge, the workspace or the name has changed, or the store was restored. */
export function switchDestination(runner: RunnerContext): void {
  const { store } = runner;
  const [earlier, current] = [storedDestination(store), currentDestination(runner)];
  if (Bun.deepEquals(earlier, current)) return;
  store.write(() => {
    discardEntries(store, outdatedEntries(runner));
    // Reset the old destination now, so that switching back to it later also starts from the beginning.
    if (earlier) resetHostedCheckpoints(store, toHostedOptions(earlier).destination);
    clearBackoff(store);
    writeMeta(store, "edge_accepts_servers", "");
    updateSentHistory(store, { state: "sending", receipts: [] });
    writeMeta(store, "edge_destination", JSON.stringify(current));
  });
}

/** Makes the next cycle project everything again, which also replaces what was set aside. */
export function resendAll(store: Store): void {
  store.write(() => {
    const destination = storedDestination(store);
    if (destination) resetHostedCheckpoints(store, toHostedOptions(destination).destination);
    discardEntries(
      store,
      listOutbox(store).filter(({ state }) => state === "set_aside"),
    );
    updateSentHistory(store, { state: "sending", receipts: [], resends: readSentHistory(store).resends + 1 });
    clearBackoff(store);
  });
}
