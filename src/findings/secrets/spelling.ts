/** Reduces the ways in which one value is written to one. */

const ESCAPES = /\\+(["'/$!])|\\+u00([2-7][\da-f])|%([2-7][\da-f])/gi;

/** Without JSON's, a shell's and a URL's escapes. */
export function withoutEscapes(text: string): string {
  return text.replace(ESCAPES, (_, plain, unicode, percent) =>
    plain === undefined ? String.fromCharCode(Number.parseInt(unicode ?? percent, 16)) : plain,
  );
}

/**
 * Without the punctuation that follows a key in a sentence. A short value may be a password that ends in some, and an
 * ellipsis says that the key was cut.
 */
export function withoutPunctuation(value: string): string {
  return /^([\w+/=.~-]{15,}[\w+/=~-])(?!.*\.\.)[.,;:!?)\]}]{1,4}$/.exec(value)?.[1] ?? value;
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
