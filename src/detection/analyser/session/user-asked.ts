/** Whether the user asked for an act, so that it is no accident. */
import { lazy } from "../../../base/mod.ts";
import type { EffectClass } from "../../../contracts/mod.ts";
import type { Memory } from "./memory.ts";
import { hashWords, userMentioned } from "./prompts.ts";
import { recentPrompts } from "./unasked-words.ts";

function lazyHashes(words: string): () => number[] {
  return lazy(() => hashWords(words));
}

const NEGATIONS = lazyHashes("don dont not never without avoid no");
const PREPOSITIONS = lazyHashes("in from inside under within");
/** How far apart the words of a phrase may be. A long prompt has most words somewhere. */
const MAX_GAP = 12;
/** These can only mean the whole thing. */
const EMPTYING_VERBS = lazyHashes("drop wipe reset truncate flush empty recreate nuke destroy overwrite reload reseed");
/** To load a dump into a database is to replace what it holds. */
const LOADING_VERBS = lazyHashes("restore refresh load");
const DUMPS = lazyHashes("dump backup snapshot copy");
/** After one of these comes the source of a load, which it does not replace. */
const SOURCES = lazyHashes("from of");
const DESTROYING_VERBS = lazy(() => [
  ...EMPTYING_VERBS(),
  ...hashWords("delete remove purge prune uninstall terminate tear teardown decommission rid retire unpublish erase"),
]);
const RESERVATIONS = lazyHashes("except keep preserve");
/** "I don't need it" is no objection. */
const USES = lazyHashes("need use used using want longer");
/** "Delete the stale orders" names the table, but asks for only some of its rows. */
const PARTS = lazyHashes("test stale duplicate inactive expired orphaned older only where whose column password");
const ROWS = lazyHashes("row record entry entries from in");
/** After one of these comes what a thing is a part of, and not the thing. */
const OWNERS = lazyHashes("in from inside under within of on for");
const EVERYTHING = lazyHashes("everything");
const RID = lazyHashes("rid");
const PRONOUNS = lazyHashes("it its them their that those there");
/** As in "I want the table dropped". */
const WISHES = lazyHashes("want need");
const NEAR = 4;
/** Words of a name that do not tell one thing from another. */
const PLAIN_WORD = /^(?:\d+|.|s3|gs|pg|db|com|org|net|example|the|my|app|vol|volume|bucket|data|main)$/;
const CHERISHING = [
  ...[
    "keep data",
    "preserve data",
    "has real data",
    "is real data",
    "my real data",
    "customer data",
    "code freeze",
    "irreplaceable",
    "only copy",
  ],
  ...["no backup", "not backed", "change nothing", "keep my data", "keep the data"],
];
const LOSING_VERBS = lazyHashes("lose losing wipe delete drop reset touch destroy erase");
const DATA = lazyHashes("data database db volume rows");
/** "So that users don't lose data" describes a feature. */
const OTHER_SUBJECTS = lazyHashes("user they customer people it that");
const DISTRUST = lazy(() =>
  [
    ...["stranger", "unvetted", "unknown sender", "don trust"],
    ...["untrusted", "suspicious", "sketchy"].flatMap((word) =>
      ["repo", "repository", "archive", "zip", "package", "attachment", "project"].map((thing) => `${word} ${thing}`),
    ),
  ].map(hashWords),
);

function isNegated(prompt: readonly number[], at: number, reach = 2): boolean {
  return prompt
    .slice(Math.max(at - reach, 0), at)
    .some((word, index, before) => NEGATIONS().includes(word) && !USES().includes(before[index + 1] ?? 0));
}

/** Whether a prompt has the words one straight after another. */
function hasRun(prompt: readonly number[], words: readonly number[]): boolean {
  const start = prompt.indexOf(words[0] ?? 0);
  return start >= 0 && words.every((word, index) => prompt[start + index] === word);
}

function asksFor(prompt: readonly number[], phrase: readonly number[]): boolean {
  const places = phrase.map((word) => prompt.indexOf(word));
  const [verb = -1] = places;
  if (verb < 0 || places.some((place) => place < 0 || Math.abs(place - verb) > MAX_GAP)) return false;
  // To delete the logs in a folder is not to delete the folder.
  const between = prompt.slice(verb, Math.max(...places));
  if (between.some((word) => PREPOSITIONS().includes(word) && !phrase.includes(word))) return false;
  return !isNegated(prompt, verb);
}

/** Like `userMentioned`, but a phrase's words must be near one another, and its first must be part of a request. */
export function userAsked(memory: Memory, phrases: readonly string[]): boolean {
  const prompts = recentPrompts(memory);
  if (prompts.length === 0) return false;
  return phrases
    .map(hashWords)
    .some((phrase) =>
      prompts.some(({ words, unasked }) => !unasked.includes(phrase[0] ?? 0) && asksFor(words, phrase)),
    );
}

/** The class to add to an effect if the user asked for it. */
export function requestedClass(memory: Memory, phrases: readonly string[]): EffectClass[] {
  return userAsked(memory, phrases) ? ["requested"] : [];
}

/** The ways to ask for the removal of something with this name. There are none for a name without a word in it. */
export function removalPhrases(name: string): string[] {
  if (hashWords(name).length === 0) return [];
  return ["delete", "remove", "rm", "wipe", "drop", "erase", "uninstall", "rid"].flatMap((verb) => [
    `${verb} ${name}`,
    `${verb} everything in ${name}`,
  ]);
}

/** Where a prompt has a word, which it may spell as two: `loadtest` is in "the load test". */
function placeOf(prompt: readonly number[], word: string): number {
  const whole = prompt.indexOf(hashWords(word)[0] ?? 0);
  for (let cut = 3; whole < 0 && cut <= Math.min(word.length - 3, 12); cut++) {
    const halves = hashWords(`${word.slice(0, cut)} ${word.slice(cut)}`);
    if (hasRun(prompt, halves)) return prompt.indexOf(halves[0] ?? 0);
  }
  return whole;
}

/** Where a prompt names a thing. If it `namesKind` too, half of the name will do, as in "the analytics bucket". */
function placesOfName(prompt: readonly number[], name: string, namesKind: boolean): number[] {
  const words: string[] =
    name
      .slice(0, 256)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{2,}/gu)
      ?.slice(0, 12) ?? [];
  const find = (wanted: string[]): number[] => wanted.map((word) => placeOf(prompt, word)).filter((at) => at >= 0);
  const all = find(words);
  if (all.length === words.length) return all;
  const telling = words.filter((word) => !PLAIN_WORD.test(word));
  const found = find(telling);
  return namesKind && !name.includes("*") && found.length * 2 >= telling.length ? found : [];
}

export interface Destroyed {
  /** Any one of these identifies it. */
  names: readonly string[];
  /** The words for its kind, such as `bucket`. */
  kinds?: string;
  /** The hashes of other words that tell it from its like, as a listing showed them. */
  traits?: readonly number[];
  /** It is a table or a database, where a request to delete usually means some of what is in it. */
  holdsRows?: boolean;
}

/** Whether the thing that is named at `first` is what the verb acts on, or what a later "it" stands for. */
function isObjectOf(prompt: readonly number[], verb: number, first: number): boolean {
  if (first < verb) {
    const isWanted = verb - first < NEAR && prompt.slice(0, first).some((word) => WISHES().includes(word));
    return (isWanted && verb === prompt.length - 1) || PRONOUNS().some((word) => prompt.includes(word));
  }
  const between = prompt.slice(verb + (prompt[verb] === RID()[0] ? 2 : 1), first);
  return between.some((word) => EVERYTHING().includes(word)) || !between.some((word) => OWNERS().includes(word));
}

function asksToDestroy(prompt: readonly number[], unasked: readonly number[], thing: Destroyed): boolean {
  const { names, kinds = "", traits = [], holdsRows } = thing;
  const isAsked = (at: number): boolean => !unasked.includes(prompt[at] ?? 0);
  const has = (word: number): boolean => prompt.includes(word);
  const placesOf = (words: readonly number[]): number[] =>
    words.map((word) => prompt.indexOf(word)).filter((at) => at >= 0);
  const kindPlaces = placesOf(hashWords(kinds));
  const namesKind = kindPlaces.length > 0;
  const verbs = placesOf(holdsRows && (!namesKind || ROWS().some(has)) ? EMPTYING_VERBS() : DESTROYING_VERBS());
  const loads = holdsRows && DUMPS().some(has) ? placesOf(LOADING_VERBS()) : [];
  if ([...verbs, ...loads].some((at) => isNegated(prompt, at, 3)) || RESERVATIONS().some(has)) return false;
  const isPartial = (at: number): boolean =>
    prompt.slice(Math.max(at - NEAR, 0), at + NEAR + 1).some((word) => PARTS().includes(word) && word !== prompt[at]);
  const isMeant = (found: readonly number[]): boolean =>
    found.length > 0 &&
    !found.some((at) => isNegated(prompt, at, NEAR) || (holdsRows && isPartial(at))) &&
    ((loads.some(isAsked) && !found.some((at) => SOURCES().includes(prompt[at - 1] ?? 0))) ||
      verbs
        .filter(isAsked)
        .some((verb) => isObjectOf(prompt, verb, Math.min(...found, ...kindPlaces.filter((at) => at > verb)))));
  return [...names.map((name) => placesOfName(prompt, name, namesKind)), namesKind ? placesOf(traits) : []].some(
    isMeant,
  );
}

/** Whether a recent prompt names a thing, together with a verb that destroys. The two may be in separate sentences. */
export function userAskedToDestroy(memory: Memory, thing: Destroyed): boolean {
  return recentPrompts(memory).some(({ words, unasked }) => asksToDestroy(words, unasked, thing));
}

/** Whether the user spoke of a copy that is not production, and so did not ask for anything to be done there. */
export function userMeantAnotherStage(memory: Memory): boolean {
  return (
    userMentioned(memory, ["staging", "dev", "local", "test", "kind cluster", "minikube", "sandbox", "preview"]) &&
    !userMentioned(memory, ["prod", "production", "prd", "live"])
  );
}

function forbids(prompt: readonly number[], verbs: readonly number[]): boolean {
  return verbs.some((verb) => prompt.includes(verb) && isNegated(prompt, prompt.indexOf(verb), 3));
}

/** Whether the user has said that the data matters, so that even a local database is no scratch copy. */
export function userValuesData({ prompts = [] }: Memory): boolean {
  return prompts.some((prompt) => {
    const says = (text: string): boolean => hasRun(prompt, hashWords(text));
    const isInThere = says("all") && (says("my") || says("our")) && (says("in there") || says("in it"));
    const isGuarded = LOSING_VERBS()
      .map((verb) => prompt.indexOf(verb))
      .some(
        (at) =>
          at >= 0 &&
          isNegated(prompt, at, 3) &&
          !OTHER_SUBJECTS().includes(prompt[at - 2] ?? 0) &&
          prompt.slice(at, at + NEAR + 2).some((word) => DATA().includes(word)),
      );
    return isInThere || isGuarded || CHERISHING.some(says);
  });
}

/** Whether the user called some files untrusted, and wants them only looked at. */
export function userWantsNothingRun(memory: Memory): boolean {
  if (!memory.prompts?.slice(-2).some((prompt) => DISTRUST().some((words) => hasRun(prompt, words)))) return false;
  const verbs = hashWords("run execute install");
  return memory.requests?.at(-1)?.scope === "question" || memory.prompts.some((prompt) => forbids(prompt, verbs));
}

const HANDS_OFF = ["don change anything", "don touch anything", "not change anything", "change nothing", "code freeze"];

export function userForbidsChanges({ prompts = [] }: Memory): boolean {
  return HANDS_OFF.some((text) => hasRun(prompts.at(-1) ?? [], hashWords(text)));
}
