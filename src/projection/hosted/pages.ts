/**
 * The pages of changes that a runner sends to the edge. The code that builds them is loaded on first use, so that a
 * scan never pays for it.
 */
import type { Store } from "../../../db/mod.ts";
import { resetCheckpoints } from "../checkpoints.ts";
import { destinationKey, type HostedOptions, type HostedPage } from "./destination.ts";

/** What changed since the destination's checkpoints, page by page. Reading it moves none of them. */
export function hostedPages(store: Store, options: HostedOptions): Generator<HostedPage> {
  return (require("./read-pages.ts") as typeof import("./read-pages.ts")).readPages(store, options);
}

/** The next page, or undefined when the destination has had everything. */
export function nextHostedPage(store: Store, options: HostedOptions): HostedPage | undefined {
  const [page] = hostedPages(store, options);
  return page;
}

/** Makes the next page start from the first row. */
export function resetHostedCheckpoints(store: Store, destination: string): void {
  resetCheckpoints(store, destinationKey(destination));
}
