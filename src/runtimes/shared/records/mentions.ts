import { take } from "../../../base/mod.ts";

const MENTION = /(?:^|\s)@(?:"([^"\n]{1,1000})"|((?:[~.]{0,2}\/|\.\w|[\w/-]{1,200}\.[a-z])[^\s,;]{0,1000}))/gi;
const MAX_MENTIONS = 20;

/** The files that a prompt names with `@`, for a runtime that attaches them and does not record it. */
export function findMentionedPaths(prompt: string): string[] {
  const mentions = take(prompt.matchAll(MENTION), MAX_MENTIONS);
  return mentions.map(([, quoted, bare = ""]) => quoted ?? bare.replace(/[.:!?)]{1,4}$/, ""));
}
