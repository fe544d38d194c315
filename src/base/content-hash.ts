/** Content hashes that use only web-standard APIs. Code that need not be pure uses `hash/mod.ts`. */

/** JSON with sorted keys and no spacing, so that equal values are equal texts. */
export function canonicalJson(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${canonicalJson(member)}`).join(",")}}`;
}

/** A 52-bit hash of a text, for ordering claims and telling them apart. It is not cryptographic. */
export function valueHash(text: string, seed = 0): number {
  let high = 0x811c9dc5 ^ seed;
  let low = 0x9e3779b9 ^ seed;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = Math.imul(high ^ code, 0x01000193);
    low = Math.imul(low ^ code, 0x85ebca6b);
    low ^= low >>> 15;
  }
  return ((high ^ (high >>> 13)) & 0xfffff) * 2 ** 32 + (low >>> 0);
}

/** A 26-digit hex identifier for a text. It is not cryptographic. */
export function contentId(text: string): string {
  return [0, 1].map((seed) => valueHash(text, seed).toString(16).padStart(13, "0")).join("");
}

/** SHA-256 in hex, by the web standard, which has only an asynchronous form. */
export async function webSha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
