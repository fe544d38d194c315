import { hostedType, OTHER, RUNTIMES, UUID } from "./allowlist.ts";
import { registrableDomain } from "./names.ts";

/** A machine's own number for a session, as `<asset key>-<n>`. */
export type SessionNumber = (runtime: string, session: string) => string | undefined;

/** A replay file can name any runtime. */
export function hostedRuntime(runtime: string): string {
  return RUNTIMES.includes(runtime) ? runtime : OTHER;
}

/** The part of an event's ID that tells it apart. What comes before is a short digest of its session's ID. */
export function hostedEventId(id: string): string {
  return id.slice(-16);
}

/** The nearest thing to a local ID that the allowlist may take. It is the allowlist that decides. */
export function toHostedId(id: string, sessionNumber: SessionNumber): string {
  const [, kind, namespace = "", key = ""] = /^([a-z_]+):([^:]*):(.*)$/s.exec(id) ?? [];
  switch (kind) {
    case "automation_run":
      // A number and not a hash, since the hash of a phone number is soon undone.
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
