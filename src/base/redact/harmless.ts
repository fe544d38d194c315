import { MASK } from "./secret.ts";

const REFERENCE = /^\\*(?:\$(?:[({]|[A-Za-z_]\w*(?![\w!#%^*])|[\d@*]$|$)|`|<\(|\{\{|%\w+%$|%[-\d.]*[a-z]$|[{[])/;
const FILE_ARGUMENT = /^(?:@(?:[-~./$]|[a-z_-]+$|[\w/-]+\.\w{1,8}$)|(?:file|env|fd|pass|op|vault):)/;
const PATH = /^(?:~\w*\/|~$|\.{1,2}\/|[A-Za-z]:\\|\/(?:$|[\w.$*-]))/;
const FILE_NAME = /^[\w./-]+\.(?:pem|key|crt|p12|pfx|json|ya?ml|toml|txt|env|gpg|conf|ini)$/;
const ADDRESS = /^https?:\/\//;
const PLACEHOLDER = /^(?:<[\w .-]*>|x{3,}|your[-_][a-z_-]+|[^\p{L}\p{N}]*)$/iu;
/** OpenClaw's own masks, `***` and `AKIAFA…0000`. They are kept, since they show that a secret was there. */
const ALREADY_MASKED = /^[\w-]{0,12}(?:…|\*\*\*|\.\.\.)\w{0,6}$/;

/** Switches, modes and type names. */
const WORDS = new Set(
  `true false yes no on off none null nil undefined empty unset enabled disabled required optional auto default always
  never include omit same-origin inherit read write basic bearer oauth token password secret stdin prompt string str
  number int bool boolean bytes any unknown async await new the`.split(/\s+/),
);

/** Base64 can begin with a slash. A path has a dot or a dash, a known first folder, or no such mix of characters. */
function isBase64(value: string): boolean {
  if (!/^[A-Za-z0-9+/]{24,}={0,2}$/.test(value) || /^\/(?:[a-z]{3,}|Users|Volumes|Library)\//.test(value)) return false;
  return /[A-Z]/.test(value) && /\d/.test(value);
}

/** Whether a value where a secret could be is not one, but says where the secret comes from or how it is used. */
export function isHarmless(value: string): boolean {
  return (
    value.includes(MASK) ||
    WORDS.has(value.toLowerCase()) ||
    REFERENCE.test(value) ||
    FILE_ARGUMENT.test(value) ||
    (PATH.test(value) && !isBase64(value)) ||
    FILE_NAME.test(value) ||
    ADDRESS.test(value) ||
    PLACEHOLDER.test(value) ||
    ALREADY_MASKED.test(value)
  );
}

const HASH_OR_UUID = /^(?:[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;

/** Whether a value looks generated, for contexts that only sometimes hold a secret. Hashes and UUIDs do not count. */
export function looksRandom(value: string): boolean {
  if (!/^[\w+/=%.~-]{16,}$/.test(value) || HASH_OR_UUID.test(value)) return false;
  return value.split(/[-_./]/).some((part) => part.length >= 12 && /\d/.test(part) && /[A-Za-z]/.test(part));
}
