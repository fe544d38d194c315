/** Skills and plugins that were not there at the last scan. */
import { statSync } from "node:fs";
import type { RecordEvent } from "../../../contracts/mod.ts";
import { shortHash } from "../../records/hash.ts";
import { stringsOf } from "../../records/json.ts";
import type { Batch, CursorLookup } from "../../source.ts";
import type { Listing } from "./installed.ts";
import { openSnapshot, recordEvent, recordThread } from "./snapshot.ts";

const INSTALLED = "installed";

interface Owner {
  /** Whose thread the events go in. */
  folder: string;
  /** Whose snapshot the listing is compared with. */
  identity: string;
}

export async function additions({ items, skipped }: Listing, owner: Owner, cursors: CursorLookup): Promise<Batch> {
  const snapshot = openSnapshot<string[]>(cursors, `${owner.identity}#${INSTALLED}`);
  const known = new Set(snapshot.before);
  const present = new Map(items.map((item) => [shortHash(`${item.ecosystem} ${item.id}`), item]));
  const events: RecordEvent[] = [];
  for (const [id, { ecosystem, name, locator, provenance }] of snapshot.before === undefined ? [] : present) {
    if (known.has(id)) continue;
    const { version, origin } = await provenance();
    const particulars = stringsOf([version && `version ${version}`, origin && `from ${origin}`]).join(" ");
    const time = snapshot.timeOf(statSync(locator, { throwIfNoEntry: false })?.ctimeMs);
    events.push(
      recordEvent(recordThread(INSTALLED, owner.folder), [id, time], {
        time,
        locator,
        tool: INSTALLED,
        text: stringsOf([`New ${ecosystem} ${name}`, particulars]).join(", "),
        // The notice tells it from an install in the configuration audit, whose history reaches past the baseline.
        actions: [
          { type: "notice", notice: `${ecosystem}-added`, target: name, value: particulars },
          { type: "install", ecosystem, name, version, origin },
        ],
      }),
    );
  }
  // What could not be listed is not gone, and must not be new when it can be again.
  const kept = new Set([...present.keys(), ...(skipped.length > 0 ? known : [])]);
  return { ...snapshot.replace([...kept].sort(), events), skipped };
}
