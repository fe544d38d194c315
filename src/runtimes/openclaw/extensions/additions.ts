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
  /** The folder whose thread the events go in. */
  folder: string;
  /** The name of the snapshot that the listing is compared with. */
  identity: string;
}

/** Identifies one skill or plugin in a scan's snapshot. Quarantine plans store it, so its fields cannot be renamed. */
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

/** Returns the cursors to store so that the next scan does not report this skill or plugin as new. */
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
        // The notice distinguishes this from an install in the configuration audit, which may date from before our
        // first scan.
        actions: [
          { type: "notice", notice: `${ecosystem}-added`, target: name, value: details },
          { type: "install", ecosystem, name, version, origin },
        ],
      }),
    );
  }
  // If a folder could not be listed, keep its old entries, or they would be reported as new once it can be.
  const kept = new Set([...present.keys(), ...(skipped.length > 0 ? known : [])]);
  return { ...snapshot.replace([...kept].sort(), events), skipped };
}
