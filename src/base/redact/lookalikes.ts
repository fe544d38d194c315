/** Generated text that is no secret: IDs, digests, public keys and encoded text. */

import { lazy } from "../mod.ts";
import { looksGenerated } from "./randomness.ts";

/** How agents, model APIs and common services begin the IDs of their objects. */
const ID_PREFIXES = `toolu srvtoolu mcptoolu tooluse tool call fc rs ws ig ctc msg msgbatch message ses sess session req request
  resp response chatcmpl cmpl gen run step thread asst file batch vs ftjob prt part per evt event turn item conv container
  agent task job wf trace span user usr org team proj prj dpl acct cus sub si pi pm ch cs in il inv ord order price txn tr
  po seti card ba sku id uid cid tmp temp chunk index main vendor`;
const prefixedId = lazy(() => new RegExp(`^(?:${ID_PREFIXES.split(/\s+/).join("|")})[_-]`));
/** A ULID, a cuid, a content ID, a GitHub node ID, a YouTube channel or list, a wallet's address, a mangled symbol and a Nix path. */
const ID =
  /(?:^|[_.-])(?:[0-7][\dA-HJKMNP-TV-Z]{25}|0[\da-hjkmnp-tv-z]{25}|c[k-p][a-z\d]{23})$|^(?:Qm[A-Za-z\d]{44}$|baf[a-z2-7]{50}|[A-Z]{1,6}_[kl][A-Za-z]D[OA]|[A-Z]{1,2}_kg[A-Z]|U[CU][\w-]{22}$|PL[\w-]{32}$|bc1[a-z\d]{38}|[13][a-km-zA-HJ-NP-Z1-9]{33}$|[48][A-Za-z\d]{94}$|(?!SK)[A-Z]{2}[\da-f]{32}$|_?_Z[NL]\d|(?![\da-f]{32})[a-z\d]{32}-[a-z]{2})/;
/** Digests, and keys that are meant to be published. */
const PUBLIC =
  /^(?:(?:sha(?:1|224|256|384|512)|md5|blake[23]b?)[-_]|AAAA(?:B3Nza|C3Nza|E2Vj|[GI][\w+/]{1,3}Nr)|MIIBIjAN|MIICIjAN|MIGfMA0|MFkwEw|MCowBQ|age1|npub1|MII[C-H].{1,2}CCA|pk_(?:live|test)_|sb_publishable_|-*WebKitFormBoundary)/;
/** How images, fonts, archives, programs and serialised objects begin in base64. */
const BINARY =
  /^(?:iVBORw0K|\/9j\/|R0lGOD|UklGR|JVBERi|d09G|H4sI|UEsDB|f0VMR|TVqQ|AGFzbQ|e[JN][w-z]|Qlpo|\/Td6WF|KLUv\/|gASV|rO0AB)/;

/** Ends the text before a value, if that value is an ID, a digest, a cursor or a public key. */
export const NAMES_IDENTIFIER =
  /(?:(?:(?:^|[^A-Za-z])(?:[iI][dD]s?|u?uid|guid|v|si|list|ref|rev|sha\d*|SHA\d*|h1|md5|gclid|fbclid|utm_\w+|state|after|before|resume)|[a-z](?:Ids?|IDs?)|[hH]ash|HASH|[dD]igest|[cC]hecksum|integrity|[eE][tT]ag|[nN]once|[cC]ursor|[fF]ingerprint(?: is)?|[bB]oundary|[sS]ignature|(?:[pP]age|[nN]ext|[cC]ontinuation)[_-]?[tT]oken|(?:[pP]ub(?:lic|lishable)?|PUB(?:LIC|LISHABLE)?|[sS]ite|[iI]dempotency|WebSocket)[ _-]?(?:[kK]ey|KEY))\\{0,3}["']?(?: ?[:=] ?| )\\{0,3}["'`]?|;base64,|sha-\d{3}=:|\S#)$/;

export function isPublicData(word: string): boolean {
  return PUBLIC.test(word) || BINARY.test(word);
}

/** What the start of a word says, if it is text in base64. PowerShell encodes its commands in UTF-16. */
function decodedText(word: string): string | undefined {
  const digits = /^[\w+/-]{20,}/.exec(word)?.[0].replaceAll("-", "+").replaceAll("_", "/");
  if (digits === undefined) return undefined;
  const text = atob(digits.slice(0, digits.length - (digits.length % 4))).replaceAll("\0", "");
  return /^[\t\n\r -~]*$/.test(text) ? text : undefined;
}

const NAMES_SECRET = /PRIVATE KEY|(?:key|token|secret|pass(?:word|wd)?|"k)"?\s?[:=]\s?["']?[^\s"']{4}/i;

/** An encoded command is evidence, and stays. Encoded text is a key if it is one generated word, or `user:password`. */
function isEncodedText(word: string): boolean {
  const text = decodedText(word)?.trim();
  if (text === undefined) return false;
  if (NAMES_SECRET.test(text)) return false;
  return /\s|:\/\//.test(text) || !(looksGenerated(text) || /^[a-z][\w.@-]*:[^:]{6,}$/i.test(text));
}

/** The longest binary key in ordinary use has 64 bytes. */
const MAX_ENCODED_KEY = 88;
const DECODER_BEFORE = /(?:b64decode|FromBase64String|base64_decode|atob)\(b?\\{0,3}["']$/i;
const DECODER_AFTER =
  /^\\{0,3}["']? ?\| ?base64 (?:-[dD]|--decode) ?\|(?! ?(?:sudo )?(?:tee|gpg|openssl|ssh-add|kubectl))/;

/** Binary data that a command decodes and uses is evidence, unless it is a private key or a certificate store in DER. */
export function isPayload(word: string, before: string, after: string): boolean {
  if (word.length <= MAX_ENCODED_KEY || word.startsWith("MI")) return false;
  return (DECODER_BEFORE.test(before) || DECODER_AFTER.test(after)) && decodedText(word.slice(0, 256)) === undefined;
}

export function isNotAKey(word: string, hasKeyPrefix: boolean): boolean {
  if (!hasKeyPrefix && (prefixedId().test(word) || ID.test(word))) return true;
  return /abcdefgh|ABCDEFGH/.test(word) || isEncodedText(word);
}
