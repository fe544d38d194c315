/** Reduces the ways in which one value is written to one. */

/** So much of a private key tells it from any other, and is still there when its end was cut off. */
const KEY_START = 128;
const KEY_LINE = /[A-Za-z\d+/=]{16,}/g;
const ESCAPES = /\\+(["'/$!])|\\+u00([2-7][\da-f])|%([2-7][\da-f])/gi;

/** Without JSON's, a shell's and a URL's escapes. */
export function withoutEscapes(text: string): string {
  return text.replace(ESCAPES, (_, plain, unicode, percent) =>
    plain === undefined ? String.fromCharCode(Number.parseInt(unicode ?? percent, 16)) : plain,
  );
}

/** Line ends and line numbers are dropped, and so are plus signs, since a diff puts one before each line. */
export function privateKeyStart(body: string): string {
  const lines = withoutEscapes(body.slice(0, 8 * KEY_START).replace(/\\+[nrt]/g, "\n")).match(KEY_LINE) ?? [];
  return lines.join("").replaceAll("+", "").slice(0, KEY_START);
}

/** The password in the base64 of `user:password`. */
export function basicPassword(encoded: string): string | undefined {
  if (!/^(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(encoded)) return undefined;
  const [, user, password] = /^([!-9;-~]+):([ -~]*)$/.exec(atob(encoded)) ?? [];
  return password || user;
}

/** A long value as OpenClaw stores it. */
export function maskedSpelling(value: string): string | undefined {
  return value.length >= 20 ? `${value.slice(0, 6)}…${value.slice(-4)}` : undefined;
}
