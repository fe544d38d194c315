/**
 * Replay protection. Twilio's signature covers no timestamp, so a captured request stays valid for ever. The only
 * defence is to remember the messages that were answered.
 */

import type { Store } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { CHAT_WEBHOOK_PATH } from "../../base/settings/mod.ts";
import { signedFields } from "./signature.ts";

const MAX_REMEMBERED = 50_000;
const FINGERPRINT_LENGTH = 16;

export interface AnsweredMessages {
  has(fingerprint: string): boolean;
  add(fingerprint: string): void;
}

/**
 * Identifies a message by all of its signed fields. The `MessageSid` alone is not enough: the signed text has no
 * separators, so a replay can move the SID into another field and keep a valid signature.
 */
export function fingerprintMessage(form: URLSearchParams): string {
  return sha256(signedFields(form), FINGERPRINT_LENGTH);
}

/** The messages answered most recently. Their fingerprints are in the access log, so they survive a restart. */
export function loadAnsweredMessages({ sqlite }: Store): AnsweredMessages {
  const rows = sqlite
    .query<{ fingerprint: string }, [string, number]>(
      `SELECT substr(subject, -${FINGERPRINT_LENGTH}) AS fingerprint FROM access_log
       WHERE route = ? AND status = 200 AND subject LIKE '% #%' ORDER BY n DESC LIMIT ?`,
    )
    .all(CHAT_WEBHOOK_PATH, MAX_REMEMBERED);
  const fingerprints = new Set(rows.reverse().map(({ fingerprint }) => fingerprint));
  return {
    has: (fingerprint) => fingerprints.has(fingerprint),
    add(fingerprint) {
      fingerprints.add(fingerprint);
      const [oldest = ""] = fingerprints;
      if (fingerprints.size > MAX_REMEMBERED) fingerprints.delete(oldest);
    },
  };
}
