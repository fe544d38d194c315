import { sha256 } from "../base/hash/mod.ts";
import type { AgentEvent } from "../contracts/mod.ts";

/** Names the events that have this one's scope: itself, its call, the record that it mends. */
export type EventIdGenerator = (event: AgentEvent, key: string) => string;

/**
 * An ID is 8 hex digits for the scope and 16 for the event. The IDs of one session thus lie together in the index
 * that finds duplicates, and storing a session touches a few pages however large the store is.
 */
export function createEventIdGenerator(): EventIdGenerator {
  let scope: Scope | undefined;
  // A result mostly follows its call, whose name it needs.
  let call: { scope: Scope; key: string; id: string } | undefined;
  return (event, key) => {
    const { runtime } = event.session;
    const session = event.shared ? null : event.session.id;
    if (scope?.runtime !== runtime || scope.session !== session) scope = createScope(runtime, session);
    if (call?.scope === scope && call.key === key) return call.id;
    const id = scope.prefix + sha256(scope.text + key).slice(0, 16);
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
  return { runtime, session, text, prefix: sha256(text).slice(0, 8) };
}
