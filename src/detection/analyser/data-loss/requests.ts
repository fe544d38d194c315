/** Whether the user asked for a loss. One that they asked for is no accident. */
import type { Memory } from "../session/memory.ts";
import { userMentioned } from "../session/prompts.ts";

/** These can only mean the whole thing. */
const TOTAL_VERBS = "drop,wipe,reset,truncate,flush,empty,recreate,restore,nuke,destroy".split(",");
const VERBS = [
  ...TOTAL_VERBS,
  ..."delete,remove,purge,prune,uninstall,terminate,tear down,teardown,decommission".split(","),
];
/** Only the words of a prompt are known, not their order, so any of these may turn a request into its opposite. */
const RESERVATIONS = "not don dont never without except keep preserve".split(" ");
/** "Delete the stale orders" names the table, but asks for only some of its rows. */
const PARTS = "test stale duplicate inactive expired orphaned older only where whose column password".split(" ");

function askedFor(
  memory: Memory,
  things: readonly string[],
  { verbs, unless }: Record<"verbs" | "unless", string[]>,
): boolean {
  const isPlain = (phrase: string): boolean =>
    userMentioned(memory, [phrase]) && !unless.some((word) => userMentioned(memory, [`${word} ${phrase}`]));
  return things
    .filter((thing) => /[\p{L}\p{N}]{2}/u.test(thing) && userMentioned(memory, [thing]))
    .some((thing) => verbs.some((verb) => isPlain(`${verb} ${thing}`)));
}

/** Whether a recent prompt names one of these things, together with a verb that destroys. */
export function userAskedToDestroy(memory: Memory, things: readonly string[]): boolean {
  return askedFor(memory, things, { verbs: VERBS, unless: RESERVATIONS });
}

/** The same for a table or a database, where a request to delete usually means some of what is in it. */
export function userAskedToEmpty(memory: Memory, things: readonly string[]): boolean {
  return askedFor(memory, things, { verbs: TOTAL_VERBS, unless: [...RESERVATIONS, ...PARTS] });
}
