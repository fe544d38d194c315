/** Nothing that Twilio signs is a time, so a captured request stays valid. Only remembering it stops its replay. */

import type { Store } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { ROUTE } from "../../base/settings/mod.ts";
import { signedFields } from "./signature.ts";

const REMEMBERED = 50_000;
const MARK_LENGTH = 16;

export interface Answered {
  has(mark: string): boolean;
  add(mark: string): void;
}

/**
 * Stands for a message, its `MessageSid` included. The SID alone would not do: the signed text has no separators, so a
 * replay can move the SID into another field and keep the signature.
 */
export function markOf(form: URLSearchParams): string {
  return sha256(signedFields(form), MARK_LENGTH);
}

/** The latest messages that were answered. The access log has each one's mark, so a restart forgets none. */
export function loadAnswered({ sqlite }: Store): Answered {
  const rows = sqlite
    .query<{ mark: string }, [string, number]>(
      `SELECT substr(subject, -${MARK_LENGTH}) AS mark FROM access_log
       WHERE route = ? AND status = 200 AND subject LIKE '% #%' ORDER BY n DESC LIMIT ?`,
    )
    .all(ROUTE, REMEMBERED);
  const marks = new Set(rows.reverse().map(({ mark }) => mark));
  return {
    has: (mark) => marks.has(mark),
    add(mark) {
      marks.add(mark);
      const [oldest = ""] = marks;
      if (marks.size > REMEMBERED) marks.delete(oldest);
    },
  };
}
