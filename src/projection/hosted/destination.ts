import { sha256 } from "../../base/hash/mod.ts";
import type { SyncBody } from "../../contracts/mod.ts";

export interface HostedOptions {
  workspace: string;
  /** The machine's name in the fleet. */
  runner: string;
  /** Any stable name for where the pages go, such as the edge's URL. Each destination has its own checkpoints. */
  destination: string;
  /**
   * For an edge that would refuse servers and `FINDING_ON_PACKAGE`. Their checkpoints stay, so they are sent once it is
   * upgraded.
   */
  withoutServers?: boolean;
}

export interface HostedPage {
  /** At least one, each within the limits of a sync. */
  bodies: SyncBody[];
  /** Moves the checkpoints past this page. Call it in the transaction that keeps the bodies. */
  advance(): void;
}

/**
 * The value of the `workspace` column for a destination's checkpoints. It is a hash, because a URL may hold a password.
 */
export function destinationKey(destination: string): string {
  return `hosted:${sha256(destination, 16)}`;
}
