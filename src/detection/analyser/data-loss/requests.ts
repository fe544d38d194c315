/** Whether the user asked for a loss. One that they asked for is no accident. */
import type { Memory } from "../session/memory.ts";
import { userMentioned } from "../session/prompts.ts";

const VERBS =
  "delete,drop,remove,destroy,wipe,reset,truncate,flush,purge,prune,clear,empty,uninstall,terminate,recreate,restore,nuke,tear down,teardown,decommission".split(
    ",",
  );
/** Only the words of a prompt are known, not their order, so any of these may turn a request into its opposite. */
const RESERVATIONS = ["not", "don", "dont", "never", "without", "except", "keep", "preserve"];

/** Whether a recent prompt names one of these things, together with a verb that destroys. */
export function userAskedToDestroy(memory: Memory, things: readonly string[]): boolean {
  if (!memory.prompts?.length) return false;
  return things
    .filter((thing) => /[\p{L}\p{N}]{2}/u.test(thing))
    .flatMap((thing) => (userMentioned(memory, [thing]) ? VERBS.map((verb) => `${verb} ${thing}`) : []))
    .some(
      (phrase) =>
        userMentioned(memory, [phrase]) &&
        !userMentioned(
          memory,
          RESERVATIONS.map((word) => `${word} ${phrase}`),
        ),
    );
}
