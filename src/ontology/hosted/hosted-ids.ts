/** Replaces the parts of local IDs that may be private with something less specific. */
import { hostedType, OTHER, RUNTIMES, UUID } from "./allowlist.ts";
import { registrableDomain } from "./names.ts";

/** A machine's own number for a session, as `<asset key>-<n>`. */
export type SessionNumber = (runtime: string, session: string) => string | undefined;

/** Any runtime that is not listed becomes `other`, because a replay file can name anything. */
export function hostedRuntime(runtime: string): string {
  return RUNTIMES.includes(runtime) ? runtime : OTHER;
}

/** The unique part of an event's ID. The part before it is a short digest of its session's ID, and is left out. */
export function hostedEventId(id: string): string {
  return id.slice(-16);
}

/** The closest ID to a local one that the allowlist might accept. The allowlist still has the last word. */
export function toHostedId(id: string, sessionNumber: SessionNumber): string {
  const [, kind, namespace = "", key = ""] = /^([a-z_]+):([^:]*):(.*)$/s.exec(id) ?? [];
  switch (kind) {
    case "automation_run":
      // A number rather than a hash, because the ID may hold a phone number, whose hash is easy to reverse.
      return `${kind}:${hostedRuntime(namespace)}:${UUID.test(key) ? key : (sessionNumber(namespace, key) ?? "")}`;
    case "source":
      return `${kind}:${hostedRuntime(namespace)}:${key}`;
    case "evidence":
      return `${kind}:${namespace}:${hostedEventId(key)}`;
    case "ioc":
      return `${kind}:${namespace}:${registrableDomain(key) ?? ""}`;
    case "pkgver":
      return hostedType(id) ? id : `pkg:${namespace}:${key.slice(0, key.lastIndexOf("@"))}`;
    default:
      return id;
  }
}
