import type { AgentEvent } from "../contracts/mod.ts";

/** Names the events that have this one's scope: itself, its call, the record that it mends. */
export type EventNamer = (event: AgentEvent, key: string) => string;

/**
 * An ID is 8 hex digits for the scope and 16 for the event. The IDs of one session thus lie together in the index
 * that finds duplicates, and storing a session touches a few pages however large the store is.
 */
export function createEventNamer(): EventNamer {
  let last = { runtime: "", session: null as string | null, scope: "", prefix: "" };
  return (event, key) => {
    const { runtime } = event.session;
    const session = event.shared ? null : event.session.id;
    if (runtime !== last.runtime || session !== last.session || last.scope === "") {
      const scope = JSON.stringify([runtime, session]);
      last = { runtime, session, scope, prefix: sha256(scope).slice(0, 8) };
    }
    return last.prefix + sha256(last.scope + key).slice(0, 16);
  };
}

export function sha256(text: string): string {
  return Bun.CryptoHasher.hash("sha256", text, "hex");
}
