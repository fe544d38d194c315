import { redact } from "../redact/mod.ts";

/** Hosts and package names are normalised before they are redacted, and the redactor knows a secret only as issued. */
export function holdsRespelledSecret(name: string): boolean {
  return [name.toUpperCase(), name.replaceAll("-", "_")].some((spelling) => redact(spelling) !== spelling);
}
