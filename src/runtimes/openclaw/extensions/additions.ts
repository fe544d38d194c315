/** Skills and plugins that were not there at the last scan. */
import { statSync } from "node:fs";
import type { RecordEvent } from "../../../contracts/mod.ts";
import { shortHash } from "../../shared/records/hash.ts";
import { stringsOf } from "../../shared/records/json.ts";
import type { Batch, CursorLookup } from "../../source.ts";
import { openSnapshot, recordEvent, recordThread } from "../state/snapshot.ts";
import type { ExtensionListing, InstalledExtension } from "./installed.ts";

const INSTALLED = "installed";

interface Owner {
  /** Whose thread the events go in. */
  folder: string;
  /** Whose snapshot the listing is compared with. */
  identity: string;
}

/** How a scan remembers one skill or plugin. */
export interface ExtensionKey {
  identity: string;
  key: string;
}

export function hashExtension({ ecosystem, id, fingerprint }: InstalledExtension): string {
  return shortHash(stringsOf([ecosystem, id, fingerprint]).join(" "));
}

function snapshotName(identity: string): string {
  return `${identity}#${INSTALLED}`;
}

/** Whether a scan has listed this state folder's skills and plugins. */
export function hasExtensionSnapshot(folder: string, cursors: CursorLookup): boolean {
  return cursors(snapshotName(folder)) !== undefined;
}

/** The cursors to store so that the next scan does not take this for an addition. */
export function markAsKnown({ identity, key }: ExtensionKey, cursors: CursorLookup): ReadonlyMap<string, string> {
  const { before, replace } = openSnapshot<string[]>(cursors, snapshotName(identity));
  return before === undefined ? new Map() : replace([...new Set([...before, key])].sort(), []).cursors;
}

export async function newExtensions(
  { items, skipped }: ExtensionListing,
  owner: Owner,
  cursors: CursorLookup,
): Promise<Batch> {
  const snapshot = openSnapshot<string[]>(cursors, snapshotName(owner.identity));
  const known = new Set(snapshot.before);
  const present = new Map(items.map((item) => [hashExtension(item), item]));
  const events: RecordEvent[] = [];
  for (const [id, { ecosystem, name, locator, provenance }] of snapshot.before === undefined ? [] : present) {
    if (known.has(id)) continue;
    const { version, origin } = await provenance();
    const details = stringsOf([version && `version ${version}`, origin && `from ${origin}`]).join(" ");
    const time = snapshot.clampTime(statSync(locator, { throwIfNoEntry: false })?.ctimeMs);
    events.push(
      recordEvent(recordThread(INSTALLED, owner.folder), [id, time], {
        time,
        locator,
        tool: INSTALLED,
        text: stringsOf([`New ${ecosystem} ${name}`, details]).join(", "),
        // The notice tells it from an install in the configuration audit, whose history reaches past the baseline.
        actions: [
          { type: "notice", notice: `${ecosystem}-added`, target: name, value: details },
          { type: "install", ecosystem, name, version, origin },
        ],
      }),
    );
  }
  // What could not be listed is not gone, and must not be new when it can be again.
  const kept = new Set([...present.keys(), ...(skipped.length > 0 ? known : [])]);
  return { ...snapshot.replace([...kept].sort(), events), skipped };
}
