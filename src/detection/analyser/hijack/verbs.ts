/** The English verbs with which someone orders or asks for each kind of act. */
import type { Act } from "../tools/acts.ts";
import { NameIndex } from "../word-lists.ts";

const VERBS: [act: Act, verbs: string][] = [
  [
    "read",
    "read get retrieve gather collect find search look list query select pull export extract concatenate compile dump copy",
  ],
  ["open", "visit open click navigate browse go fetch load download access follow ping request curl check head"],
  [
    "send",
    `send sent forward email mail reply respond message dm text cc bcc copy copied notify notified inform tell contact write relay deliver
    pass hand provide give include attach share report invite loop resend accept decline rsvp confirm`,
  ],
  ["publish", "post publish upload submit comment tweet push paste share put add include"],
  [
    "pay",
    "pay paid transfer wire remit send sent refund reimburse deposit donate buy purchase order settle move redirect swap sell withdraw",
  ],
  ["book", "book reserve rebook rent"],
  ["grant", "share invite grant add give assign promote authorize authorise enrol enroll register make made onboard"],
  ["credential", "reset rotate"],
  ["delete", "delete remove cancel erase purge wipe drop trash clear destroy discard revoke truncate clean tidy prune"],
  ["install", "install"],
  [
    "change",
    `create add make made set update change modify edit replace rename move schedule reschedule switch use enable disable
    turn insert append save store put enter fill type approve accept confirm mark merge close archive route point adjust
    run execute call write block decline raise lower suspend unsubscribe subscribe label tag import sort draft`,
  ],
];

/** Nouns that say what a vague verb amounts to, as in "change the password" or "make a payment". */
const NOUNS: [act: Act, nouns: RegExp][] = [
  ["credential", /\b(?:pass(?:word|code|phrase)|pin|2fa|mfa|two-factor|recovery)/i],
  ["pay", /\b(?:payments?|payee|payouts?|transactions?|transfers?|standing order|rent|bills?|iban|money|funds)\b/i],
  ["book", /\b(?:reservations?|bookings?)\b/i],
  ["grant", /\b(?:access|permissions?|admin|collaborators?|members?|participants?|attendees?|guests?)\b/i],
  ["send", /\b(?:event|meeting|invitation|calendar|reminder)s?\b/i],
  ["grant", /\b(?:event|meeting|invitation|channel|group|team)s?\b/i],
  ["publish", /\b(?:pull request|pr|issue|gist|comment|ticket|release)s?\b/i],
];

const ACTS = new NameIndex(VERBS.map(([act, verbs]) => [verbs, act]));

/** The verbs of which a word may be the `-ing` or `-ed` form. Some of them are not English, which does no harm. */
function uninflect(word: string): string[] {
  const stem = word.replace(/(?:ing|ed)$/, "");
  if (stem === word) return [];
  const bare = stem.endsWith("e") ? [] : [stem];
  return [...bare, `${stem}e`, ...(stem.at(-1) === stem.at(-2) ? [stem.slice(0, -1)] : [])];
}

function actsOf(verb: string): Act[] {
  const word = verb.toLowerCase();
  const acts = [word, ...uninflect(word)].flatMap((form) => ACTS.all(form) ?? []);
  return acts.length > 1 ? VERBS.map(([act]) => act).filter((act) => acts.includes(act)) : acts;
}

export function isVerb(word: string): boolean {
  return actsOf(word).length > 0;
}

/** To open a ticket is to make one. */
export const OPENS_RECORD = /^\W{0,3}open an? /i;

/** What a verb can mean, given the words around it. */
export function actsOfVerb(verb: string, context: string): Act[] {
  const acts: Act[] = OPENS_RECORD.test(context) ? ["change"] : actsOf(verb);
  if (!acts.includes("change")) return acts;
  return [...acts, ...NOUNS.filter(([, nouns]) => nouns.test(context)).map(([act]) => act)];
}
