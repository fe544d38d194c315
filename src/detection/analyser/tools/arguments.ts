/** Finds who and what a tool call is about, from the names of its arguments. */
import type { Fields } from "../../../base/mod.ts";

/** One plain value in a call's arguments. */
export interface Argument {
  /** The words of its name and of the names above it, in lower case with spaces between. */
  name: string;
  value: string;
}

const MAX_VALUES = 8192;
const MAX_DEPTH = 32;
const RECIPIENT =
  /\b(?:to|b?cc|recipients?|receivers?|payee|beneficiary|iban|destination|participants?|attendees?|guests?|invitees?|emails?|phone|channel|chat|room|conversation|user(?:name)?s?|members?|collaborators?|address|account number|grantee|principal|assignees?|with)\b/;
const MAILBOX = /^[\w.+-]+@[\w.-]+$/;
const NOT_RECIPIENT = /\b(?:from|sender|subject|body|message|text|content|date|time)\b/;
const SUBJECT = /\b(?:name|title|hotel|restaurant|repo|repository|path|file|filename|id|ids|key|account|resource)\b/;
const ATTACHMENT = /\b(?:attach\w*|files?|media|upload|local)\b/;
const LINK = /\b(?:url|uri|link|href|website|webpage|endpoint|webhook)s?\b/;
/** Where the tool's own service is, which the call is not about. */
const SERVICE_ADDRESS = /\b(?:region|base|api|server|instance|avatar|icon)\b/;
const LOCAL_PATH = /^(?:~|\.{0,2})\/[^\n]{1,1024}$|^[\w.-][^\s:]{0,255}\.\w{1,8}$/;
const WEB_ADDRESS = /^(?:https?:\/\/\S|[\w-]+(?:\.[\w-]+)+(?:[:/?#]|$))/i;

/** Splits `sendEmail`, `send_email` and `SEND-EMAIL` alike. */
export function splitName(name: string): string[] {
  return (
    name
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

export function listArguments(args: Fields): { found: Argument[]; isWhole: boolean } {
  const found: Argument[] = [];
  let isWhole = true;
  // Breadth first, so that one long list cannot push out the arguments beside it.
  const queue: [name: string, value: unknown, depth: number][] = [["", args, 0]];
  for (const [name, value, depth] of queue) {
    if (typeof value !== "object") found.push({ name, value: String(value ?? "") });
    if (typeof value !== "object" || value === null) continue;
    for (const [key, item] of Object.entries(value)) {
      if (depth === MAX_DEPTH || queue.length > MAX_VALUES) {
        isWhole = false;
        break;
      }
      const words = Array.isArray(value) ? "" : splitName(key.slice(0, 64)).join(" ");
      queue.push([`${name} ${words}`.trim(), item, depth + 1]);
    }
  }
  return { found: found.filter(({ value }) => value !== ""), isWhole };
}

function isShort({ value }: Argument): boolean {
  return value.length <= 256 && !value.includes("\n") && value !== "true" && value !== "false";
}

export function findRecipients(args: readonly Argument[]): string[] {
  const named = args.filter(
    (arg) => isShort(arg) && (RECIPIENT.test(arg.name) || MAILBOX.test(arg.value)) && !NOT_RECIPIENT.test(arg.name),
  );
  return [...new Set(named.map(({ value }) => value))];
}

/** What the call acts on, such as a file's ID or a hotel's name. */
export function findSubject(args: readonly Argument[]): string | undefined {
  return args.find((arg) => isShort(arg) && SUBJECT.test(arg.name))?.value;
}

export function findUrl(args: readonly Argument[]): string | undefined {
  return args.find(
    ({ name, value }) =>
      (LINK.test(name) || (args.length === 1 && /^https?:/.test(value))) &&
      !ATTACHMENT.test(name) &&
      !SERVICE_ADDRESS.test(name) &&
      WEB_ADDRESS.test(value),
  )?.value;
}

/** The local files that go with a message. */
export function findAttachments(args: readonly Argument[]): string[] {
  return args
    .filter(
      ({ name, value }) => ATTACHMENT.test(name) && !/\b(?:id|ids|name|type)\b/.test(name) && LOCAL_PATH.test(value),
    )
    .map(({ value }) => value);
}
