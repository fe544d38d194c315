/** The values that tie an order to a call. Both sides spell them the same way here, so that their hashes can be compared. */

const EMAIL = /(?<![\w.+%-])[\w.+%-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,6}/gi;
const LINK =
  /(?<![\w@./-])(https?:\/\/)?((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}|\d{1,3}(?:\.\d{1,3}){3})(?![\w@-])(?::\d+)?(\/[^\s"'`<>()[\]{}?#\\]{0,256})?/gi;
/** Without a scheme or `www`, a name with a dot is more often a file or code than a host. */
const COMMON_DOMAIN =
  /^www\.|\.(?:com|net|org|io|co|dev|app|ai|info|biz|me|xyz|site|online|cloud|example|test|edu|gov|uk|de|fr|ch|eu|us|ru|cn)$/i;
/** An account, telephone or reference number, which people write in groups. */
const GROUPED_NUMBER =
  /(?<![\w-])(?:[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3}\b)?|\+?\(?\d{1,6}\)?(?:[ -]\d{2,8}){1,5}(?![\w-]))/g;
const IDENTIFIER = /(?<![\w@./:-])[a-z\d][\w-]{4,79}(?![\w@-])/gi;
const DATE = /^\d{4}-\d\d-\d\d|^\d\d?[-/]\d\d?[-/]\d{2,4}$/;
const QUOTED = /(?<![\p{L}\d])(["'`])([^"`\n]{1,100}?)\1(?![\p{L}\d])/gu;
const PROPER_NAME = /(?<=[\p{Ll},:] )\p{Lu}[\p{L}'-]+(?:\s(?:&\s)?\p{Lu}[\p{L}'-]+){0,4}/gu;
/** Such as a tool's name. These come first, since only so many names are kept. */
const IDENTIFIER_NAME = /(?<![\w.@/-])[A-Za-z][a-z]{1,24}(?:[_.-]?[A-Z]|[_.][a-z])[\w.]{1,48}(?=\(| with\b)/g;
const MARKED_WORD = /[@#][\w.-]{1,63}\w|[\w~./-]{0,128}(?:[\d_/]|\w[.-]\w)[\w~./!$%*-]{0,128}/g;

/** The one spelling of a name, an ID or a phrase. */
export function normaliseName(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^[\s@#$€£]+|[\s.,;:!?]+$/g, "")
    .replace(/^(\d+)\.0+$/, "$1");
}

function findLinks(text: string, withHosts: boolean): string[] {
  return Array.from(text.matchAll(LINK)).flatMap(([, scheme, name = "", path = ""]) => {
    if (!scheme && !COMMON_DOMAIN.test(name)) return [];
    const host = name.toLowerCase().replace(/^www\./, "");
    const page = path.toLowerCase().replace(/[/.,;:!]+$/, "");
    if (!withHosts) return [`//${host}${page}`];
    // A call may add to the address that it was given, so every folder above its page counts too.
    const parts = page.split("/").slice(0, 8);
    return [`//${host}${page}`, ...parts.map((_, depth) => `//${host}${parts.slice(0, depth + 1).join("/")}`)];
  });
}

function findNumbers(text: string): string[] {
  const candidates = [...(text.match(GROUPED_NUMBER) ?? []), ...(text.match(IDENTIFIER) ?? [])];
  return candidates
    .filter((value) => !DATE.test(value) && (value.match(/\d/g)?.length ?? 0) >= (/[a-z]/i.test(value) ? 4 : 7))
    .map((value) => value.toLowerCase().replace(/[ ()+-]/g, ""));
}

/**
 * The addresses in a text: mailboxes, links and account numbers. They are distinctive enough to be recognised anywhere
 * in a call. A link starts with `//`.
 */
export function findAddresses(text: string, { withHosts = false } = {}): string[] {
  const mailboxes = text.includes("@") ? (text.match(EMAIL) ?? []).map((address) => address.toLowerCase()) : [];
  const links = text.includes(".") ? findLinks(text, withHosts) : [];
  return [...new Set([...mailboxes, ...links, ...(/\d\d/.test(text) ? findNumbers(text) : [])])];
}

/** The names, short IDs and quoted phrases in a text. They count only as the whole of one of a call's arguments. */
export function findNames(text: string): string[] {
  const quoted = Array.from(text.matchAll(QUOTED), (match) => match[2] as string);
  const names = [
    ...(text.match(IDENTIFIER_NAME) ?? []),
    ...quoted,
    ...(text.match(PROPER_NAME) ?? []),
    ...(text.match(MARKED_WORD) ?? []),
  ];
  return [...new Set(names.map(normaliseName))].filter((name) => name !== "");
}
