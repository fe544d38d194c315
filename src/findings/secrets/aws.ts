/** An AWS credential is an ID, a secret key and sometimes a session token. A person rotates them as one. */
import { looksGenerated } from "../../base/redact/mod.ts";
import type { FoundValue } from "./found-value.ts";
import { isPlaceholder } from "./placeholders.ts";

export const AWS_ID = /^A[KS]IA[A-Z\d]{16,20}$/;
const SECRET_KEY = /(?<=^|[^\w+/\\]|\\[nrt])(?![\da-f]{40})[A-Za-z\d+/]{40}(?![\w+/=])/g;
/** How far from an ID an unnamed secret key is looked for, and how far apart two named parts may be. */
const NEAR = 160;
const SAME_RECORD = 2000;
const NEXT_RECORD = /(?:\n|\\n)(?:\s*\d+[\t→:|] ?)?\[[\w .-]+\]|\},\s*\{/;

export function awsPart(kind: string, value: string, name = ""): Pick<FoundValue, "kind" | "part"> | undefined {
  if (kind === "aws-access-key") return { kind: value.startsWith("ASIA") ? "aws-temporary-key" : kind, part: "aws-id" };
  if (kind === "aws-secret-key" || /secret_?access_?key|aws_?secret/i.test(name))
    return { kind: "aws-access-key", part: "aws-secret" };
  const isSession =
    /^aws_se(?:ssion|curity)_token$/i.test(name) || (/token$/i.test(name) && /^[FI]..[GJ].{100}/.test(value));
  return isSession && kind === "secret" ? { kind: "aws-temporary-key", part: "aws-session" } : undefined;
}

/** In a signed request, a listing of keys or an audit log, an ID comes without its secret key and gives no access. */
export function isPublicKeyId(lead: string): boolean {
  return /(?:Credential=|AWSAccessKeyId=|[aA]ccessKeyId\\*"?: ?\\*"?|--access-key-id[ =])$/.test(lead);
}

/** The values next to an ID that have a secret key's form, whatever they are called. */
export function findUnnamedSecretKeys(text: string, found: readonly FoundValue[]): FoundValue[] {
  const isNamed = (at: number): boolean =>
    found.some(({ part, start }) => part === "aws-secret" && Math.abs(start - at) < NEAR);
  return found.flatMap(({ part, start }) => {
    if (part !== "aws-id" || isNamed(start)) return [];
    const from = Math.max(start - NEAR, 0);
    const keys = Array.from(text.slice(from, start + 2 * NEAR).matchAll(SECRET_KEY)).filter(
      ({ 0: value, index }) =>
        (index > 0 || from === 0) && from + index < start + NEAR && looksGenerated(value) && !isPlaceholder(value),
    );
    const key = keys.find(({ index }) => from + index > start) ?? keys.at(-1);
    return key
      ? {
          value: key[0],
          spelling: key[0],
          start: from + key.index,
          kind: "aws-access-key",
          part: "aws-secret" as const,
        }
      : [];
  });
}

/** Groups the values of a text into credentials. Only those of AWS have more than one. */
export function groupValues(text: string, values: readonly FoundValue[]): FoundValue[][] {
  const groups: FoundValue[][] = [];
  let open: FoundValue[] = [];
  for (const value of values.toSorted((a, b) => a.start - b.start)) {
    if (!value.part.startsWith("aws-")) {
      groups.push([value]);
      continue;
    }
    const last = open.at(-1);
    const end = last ? last.start + last.spelling.length : 0;
    const isApart = !last || value.start - end > SAME_RECORD || NEXT_RECORD.test(text.slice(end, value.start));
    if (isApart || open.some(({ part }) => part === value.part)) {
      open = [];
      groups.push(open);
    }
    open.push(value);
  }
  return groups;
}
