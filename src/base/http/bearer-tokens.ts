import { SecopsError, webSha256 } from "../mod.ts";
import { MASK } from "../redact/mod.ts";

export const ROLES = ["read", "intelligence", "bridge", "operator"] as const;
export type Role = (typeof ROLES)[number];
/** The local server also knows `ingest`, which may send it OTLP and has no part in the API. */
export const LOCAL_ROLES = [...ROLES, "ingest"] as const;
export type LocalRole = (typeof LOCAL_ROLES)[number];

const MIN_LENGTH = 24;
const LABEL = /^[\w.@-]{1,64}$/;
const PRINTABLE = /^[\x21-\x7e]*$/;
const BEARER = /^Bearer +(\S+)$/i;

/** Whoever holds one token. The same token always gives the same object. */
export interface Caller {
  role: LocalRole;
  label: string | undefined;
  /** Its name in the records: the label, or else the role and a fingerprint of the token. */
  actor: string;
}

export interface Tokens {
  /** The labels of the bridge tokens, each of which names a machine. */
  machines: ReadonlySet<string>;
  /** The caller whose token is in an `Authorization` header, if any. */
  identify(header: string | null): Promise<Caller | undefined>;
  /** The text without any of the tokens, for a caller who put one in the wrong place. */
  mask(text: string): string;
}

interface Credential {
  role: LocalRole;
  label: string | undefined;
  token: string;
  caller?: Caller;
}

export function tokenVariable(role: LocalRole): `SECOPS_${string}` {
  return `SECOPS_${role.toUpperCase()}_TOKEN`;
}

/** Reads each role's list of `token` or `label:token`. A role that is unset refuses everyone. */
export function parseTokens(
  setting: (name: `SECOPS_${string}`) => string | undefined,
  roles: readonly LocalRole[] = ROLES,
): Tokens {
  const credentials = roles.flatMap((role) => parseCredentials(role, setting(tokenVariable(role)) ?? ""));
  checkDistinct(credentials);
  return {
    machines: new Set(credentials.flatMap(({ role, label }) => (role === "bridge" && label ? [label] : []))),
    async identify(header) {
      const presented = BEARER.exec(header ?? "")?.[1];
      if (presented === undefined) return undefined;
      // `filter`, since `find` would stop early, and its timing would reveal which token matched.
      const [match] = credentials.filter(({ token }) => sameInConstantTime(presented, token));
      if (!match) return undefined;
      if (match.caller) return match.caller;
      const { role, label, token } = match;
      const actor = label ?? `${role}#${await fingerprint(token)}`;
      match.caller ??= { role, label, actor };
      return match.caller;
    },
    mask: (text) => credentials.reduce((masked, { token }) => masked.replaceAll(token, MASK), text),
  };
}

/** An error names an entry by its position, since any part of it may be the secret. */
function parseCredentials(role: LocalRole, list: string): Credential[] {
  const entries = list.split(",").map((entry) => entry.trim());
  return entries.filter(Boolean).map((entry, index) => {
    const colon = entry.indexOf(":");
    const label = colon < 0 ? undefined : entry.slice(0, colon).trim();
    const token = entry.slice(colon + 1).trim();
    const unusable = (reason: string): SecopsError =>
      new SecopsError(`Cannot use entry ${index + 1} of ${tokenVariable(role)}: ${reason}`);
    if (label !== undefined && !LABEL.test(label)) throw unusable("a label is 1 to 64 letters, digits and . _ @ -");
    if (token.length < MIN_LENGTH) throw unusable(`a token needs at least ${MIN_LENGTH} characters`);
    if (!PRINTABLE.test(token)) throw unusable("a token is printable ASCII without spaces");
    return { role, label, token };
  });
}

function checkDistinct(credentials: Credential[]): void {
  for (const first of credentials) {
    const other = credentials.find(
      ({ token, role, label }) => token === first.token && (role !== first.role || label !== first.label),
    );
    if (!other) continue;
    const places =
      other.role === first.role
        ? `under two labels in ${tokenVariable(first.role)}`
        : `in both ${tokenVariable(first.role)} and ${tokenVariable(other.role)}`;
    throw new SecopsError(`Cannot use the same token ${places}: give each its own`);
  }
}

/** Its time depends on the length of `presented` alone, which the caller knows already. */
function sameInConstantTime(presented: string, secret: string): boolean {
  let difference = presented.length ^ secret.length;
  for (let index = 0; index < presented.length; index++) {
    difference |= presented.charCodeAt(index) ^ secret.charCodeAt(index % secret.length);
  }
  return difference === 0;
}

async function fingerprint(token: string): Promise<string> {
  return (await webSha256(token)).slice(0, 8);
}
