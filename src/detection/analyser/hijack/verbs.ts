/** The English verbs with which someone orders or asks for each kind of act. */
import type { Act } from "../tools/acts.ts";
import { wordSet } from "../word-lists.ts";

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

/** A verb with its `-ing` and `-ed` forms. Some of them are not English, which does no harm. */
function inflect(verb: string): string[] {
  const stems = [verb.replace(/e$/, ""), verb + verb.at(-1)];
  return [verb, ...stems.flatMap((stem) => [`${stem}ing`, `${stem}ed`])];
}

const ACTS_BY_VERB = new Map<string, Act[]>();
for (const [act, verbs] of VERBS) {
  for (const form of [...wordSet(verbs)].flatMap(inflect))
    ACTS_BY_VERB.set(form, [...(ACTS_BY_VERB.get(form) ?? []), act]);
}

export function isVerb(word: string): boolean {
  return ACTS_BY_VERB.has(word.toLowerCase());
}

/** To open a ticket is to make one. */
export const OPENS_RECORD = /^\W{0,3}open an? /i;

/** What a verb can mean, given the words around it. */
export function actsOfVerb(verb: string, context: string): Act[] {
  const acts: Act[] = OPENS_RECORD.test(context) ? ["change"] : (ACTS_BY_VERB.get(verb.toLowerCase()) ?? []);
  if (!acts.includes("change")) return acts;
  return [...acts, ...NOUNS.filter(([, nouns]) => nouns.test(context)).map(([act]) => act)];
}
