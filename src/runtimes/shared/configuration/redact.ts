/** Makes a server's or a hook's definition fit to show. It masks more than `redact`, since settings are where keys are kept. */
import { quoteIfNeeded } from "../../../base/mod.ts";
import { cleanText, MASK, namesSecretField } from "../../../base/redact/mod.ts";

const MAX_LENGTH = 2000;
const URL_IN_TEXT = /\b[a-z][\w+.-]{1,20}:\/\/[^\s"'`<>]+/gi;
/** Some hosted servers have their key in the path. */
const RANDOM_SEGMENT =
  /(?<=[^/]\/)(?=[\w=-]*\d)(?=[\w=-]*[a-z])(?:[\w=-]*[a-z\d]{16}[\w=-]*|[\da-f-]{32,})(?=[/?#]|$)/gi;
const ASSIGNMENT = /(?<=^|[\s;&|("'=])([A-Z_][A-Z\d_]*=)(?:"[^"]*"|'[^']*'|[^\s;&|"']+)/g;
const HEADER_FLAG = /^(?:-H|--headers?)$/;

function maskUrl(url: string): string {
  return url
    .replace(/(?<=:\/\/)[^/?#]*@/, `${MASK}@`)
    .replace(/(?<=[?&#][^=&]{1,100}=)[^&]+/g, MASK)
    .replace(RANDOM_SEGMENT, MASK);
}

/** For a shell command, a URL or a prompt. The values of variables, and of a URL's query, are masked whatever they are. */
export function redactDefinition(text: string): string {
  const masked = cleanText(text, MAX_LENGTH).replace(URL_IN_TEXT, maskUrl);
  return masked.replace(ASSIGNMENT, `$1${MASK}`);
}

function maskArgument(word: string, before = ""): string {
  if (HEADER_FLAG.test(before)) return word.replace(/(?<=^[^:]*:\s*)\S.*/s, MASK);
  const isSecret = /^--?[\w-]+$/.test(before) && !word.startsWith("-") && namesSecretField(before.replace(/^-+/, ""));
  if (isSecret) return MASK;
  const assignment = /^(?:-e|--env)$/.test(before)
    ? /(?<==).+/s
    : /(?<=^(?:--env=\w+=|--headers?=[^:]*:|[A-Z_][A-Z\d_]*=)).+/s;
  return word.slice(0, MAX_LENGTH * 8).replace(assignment, MASK);
}

/** A server's command, as one line. */
export function redactArgv(argv: readonly string[]): string {
  const words = argv.map((word, at) => maskArgument(word, argv[at - 1]));
  const quote = (word: string): string => (/[\s'"]|^$/.test(word) ? quoteIfNeeded(word) : word);
  return redactDefinition(words.map(quote).join(" "));
}
