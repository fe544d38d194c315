import { sha256 } from "../base/hash/mod.ts";
import type { AgentEvent } from "../contracts/mod.ts";

/**
 * Returns the ID for `key` within the scope of `event`. The key may be the event's own, its call's, or that of a record
 * it resolves.
 */
export type EventIdGenerator = (event: AgentEvent, key: string) => string;

/**
 * An ID is 8 hex digits for the scope (runtime and session) and 16 for the event. One session's IDs are therefore
 * adjacent in the index that finds duplicates, and storing a session touches only a few pages however large the store
 * is.
 */
export function createEventIdGenerator(): EventIdGenerator {
  let scope: Scope | undefined;
  // Cached because a result usually comes right after its call, and needs the call's ID.
  let call: { scope: Scope; key: string; id: string } | undefined;
  return (event, key) => {
    const { runtime } = event.session;
    const session = event.shared ? null : event.session.id;
    if (scope?.runtime !== runtime || scope.session !== session) scope = createScope(runtime, session);
    if (call?.scope === scope && call.key === key) return call.id;
    const id = scope.prefix + sha256(scope.text + key, 16);
    if (event.kind === "call") call = { scope, key, id };
    return id;
  };
}

interface Scope {
  runtime: string;
  session: string | null;
  text: string;
  prefix: string;
}

function createScope(runtime: string, session: string | null): Scope {
  const text = JSON.stringify([runtime, session]);
  return { runtime, session, text, prefix: sha256(text, 8) };
}
