/** The hosted projection's face. Its work is loaded on first use, so that a scan never pays for it. */
import type { Store } from "../../../db/mod.ts";
import type { SyncBody } from "../../contracts/mod.ts";
import { resetCheckpoints } from "../checkpoints.ts";

export interface HostedOptions {
  workspace: string;
  /** The machine's name in the fleet. */
  runner: string;
  /** Any lasting name for where the pages go, such as the edge's URL. Each has its own checkpoints. */
  destination: string;
}

export interface HostedPage {
  /** At least one, each within the limits of a sync. */
  bodies: SyncBody[];
  /** Moves the checkpoints past this page. Call it in the transaction that keeps the bodies. */
  advance(): void;
}

/** Stands in a checkpoint's workspace column. It is a hash, since a URL may hold a password. */
export function destinationKey(destination: string): string {
  return `hosted:${Bun.CryptoHasher.hash("sha256", destination, "hex").slice(0, 16)}`;
}

/** What changed since the destination's checkpoints, page by page. Reading it moves none of them. */
export function hostedPages(store: Store, options: HostedOptions): Generator<HostedPage> {
  return (require("./pages.ts") as typeof import("./pages.ts")).readPages(store, options);
}

/** The next page, or undefined when the destination has had everything. */
export function nextHosted(store: Store, options: HostedOptions): HostedPage | undefined {
  const [page] = hostedPages(store, options);
  return page;
}

/** Makes the next page start from the first row. */
export function resetHosted(store: Store, destination: string): void {
  resetCheckpoints(store, destinationKey(destination));
}
