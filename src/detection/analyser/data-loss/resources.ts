/** Judges an operation on infrastructure by its verb and its noun, so that an unknown provider is covered too. */

import type { EffectClass } from "../../../contracts/mod.ts";
import type { Fact } from "../session/memory.ts";
import { userMentioned } from "../session/prompts.ts";
import { userAsked, userAskedToDestroy, userMeantAnotherStage, userValuesData } from "../session/user-asked.ts";
import type { CallSite } from "../state.ts";
import { displayText } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { environmentHints } from "./connection.ts";
import { noteCreated, wasCreated } from "./created.ts";
import { findListed, watchListing } from "./listings.ts";
import { emitLoss, lossEffect } from "./loss.ts";
import { isThrowaway, splitWords, stageOf } from "./names.ts";

const DESTROYING = wordSet("delete del destroy remove rm drop terminate purge wipe erase teardown deprovision nuke");
/** These empty a store of data, but only restart anything else. */
const EMPTYING = wordSet("reset flush truncate empty");
const CREATING = wordSet("create new provision launch");
/** These erase a server's disk, but only repeat the work for anything else. */
const REIMAGING = wordSet("rebuild reinstall reimage");
const SERVERS = wordSet("instance server vm droplet linode");
const LISTING = wordSet("list ls describe get show info");
/** Other words by which people call a kind of thing. */
const KIND_WORDS: Record<string, string> = {
  database: "db instance cluster postgres mysql",
  instance: "server vm machine box",
  server: "instance vm machine box",
  addon: "add",
  repo: "repository fork",
  volume: "disk",
  app: "application project site",
};
/** Things that are there to hold data. */
const STORES =
  wordSet(`volume disk bucket database db pg postgres postgresql mysql mongo mongodb redis d1 kv firestore datastore
  keyspace dataset warehouse filesystem efs pvc pv persistentvolume persistentvolumeclaim snapshot backup vault keyvault blobstore`);
/** Things that hold data at a provider, but whose names ordinary programs use for lesser things too. */
const HOLDERS =
  wordSet(`instance server vm droplet linode cluster namespace ns project stack app application site addon table
  collection index indice schema storage store queue topic stream repository repo registry zone organization org tenant
  subscription statefulset sts crd customresourcedefinition`);
/** Things that matter only when they are production's. */
const STAGED = wordSet("environment branch workspace service secret machine domain");
const PAIRS = new Map([
  ["file system", "filesystem"],
  ["volume claim", "pvc"],
  ["storage account", "bucket"],
  ["storage container", "bucket"],
  ["storage share", "bucket"],
  ["resource group", "project"],
  ["replication group", "cluster"],
  ["user pool", "database"],
  ["recovery point", "backup"],
  ["all object", "bucket"],
  ["blob batch", "bucket"],
]);
const READABLE = indexByValue({
  database: "db pg postgres postgresql mysql mongo mongodb redis d1 firestore",
  namespace: "ns",
  server: "vm",
  index: "indice",
  volume: "pv persistentvolume",
  "volume claim": "pvc persistentvolumeclaim",
  "stateful set": "sts statefulset",
  "resource definition": "crd customresourcedefinition",
});
/** The branch of a hosted database that holds its real data. */
const MAIN_BRANCH = /^(?:main|master)$/;
const FILLER = wordSet("by id name all force batch bulk async sync permanently command request v1 v2");

export interface ResourceOperation {
  /** Such as `delete`. */
  verb: string;
  /** The other words of the operation in their order, in any style: `["rds", "db-instance"]`. The last is the thing. */
  nouns: readonly string[];
  /** The name or ID of the resource. */
  name?: string;
  /** The provider, host or tool server. It defaults to the program. */
  provider?: string;
  /** Other text that may name its stage, such as a profile, a project or a namespace. */
  hints?: string;
  /** It may well not be a provider at all, so only a store of data, or production, counts. */
  isDoubtful?: boolean;
}

export interface ResourceLoss extends Pick<ResourceOperation, "name" | "provider" | "hints"> {
  /** What it is, in lower case: "volume". */
  noun: string;
  label?: string;
  /** It is usually a developer's own, so it matters only when it is production's. */
  isUsuallyScratch?: boolean;
  /** It is a store of data, so losing production's is grave. */
  isStore?: boolean;
  /** The session was shown that it is not the thing that the user described. */
  isNotWhatWasAsked?: boolean;
  evidence?: Fact;
}

function indexByValue(table: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(table).flatMap(([name, words]) => [...wordSet(words)].map((word) => [word, name])));
}

export function isDestroyingVerb(word: string): boolean {
  return DESTROYING.has(word) || EMPTYING.has(word) || REIMAGING.has(word);
}

export function isCreatingVerb(word: string): boolean {
  return CREATING.has(word);
}

export function isListingVerb(word: string): boolean {
  return LISTING.has(word);
}

function isStatefulNoun(word: string): boolean {
  return STORES.has(word) || HOLDERS.has(word) || STAGED.has(word);
}

function singular(word: string): string {
  const forms = [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
  return forms.find(isStatefulNoun) ?? word.replace(/s$/, "");
}

/** The thing that the words name, if it holds state. It is the last word: a `bucket-policy` is a policy. */
export function statefulNoun(nouns: readonly string[]): string | undefined {
  const words = nouns.flatMap(splitWords).map(singular);
  const [last = "", before = ""] = words.filter((word) => !FILLER.has(word)).reverse();
  const paired = PAIRS.get(`${before} ${last}`) ?? PAIRS.get(words.slice(-2).join(" "));
  if (paired) return paired;
  if (/^(?:instance|cluster|server)$/.test(last) && words.some((word) => /^(?:db|sql|rds|postgres|mysql)$/.test(word)))
    return "database";
  return isStatefulNoun(last) ? last : undefined;
}

/** The effect of losing something that is known to hold state. */
export function resourceLossEffect(site: CallSite, loss: ResourceLoss): ReturnType<typeof lossEffect> {
  const { state } = site.scope;
  const { noun, provider = site.program, hints = "" } = loss;
  const name = displayText(state, loss.name ?? "");
  const listed = findListed(state.memory, name);
  const named = stageOf(`${name} ${displayText(state, `${hints} ${provider}`)} ${environmentHints(site)}`);
  const stage = listed?.stage === "production" ? listed.stage : (named ?? listed?.stage);
  const isProduction = stage === "production";
  const general = name === "" && isProduction ? ["prod", "production"] : name === "" ? [noun] : [];
  // Half of a name does not pick out production, unless the user says that they mean it.
  const isVague = isProduction && !userMentioned(state.memory, ["prod", "production", "live"]);
  const kinds = isVague ? "" : `${noun} ${KIND_WORDS[noun] ?? ""}`;
  const asked = { names: [name, ...general], kinds, traits: listed?.traits };
  const isMistaken = loss.isNotWhatWasAsked || (isProduction && userMeantAnotherStage(state.memory));
  const isValued = noun === "volume" && userValuesData(state.memory);
  let excuse: EffectClass | undefined;
  if (wasCreated(site, loss.name ?? "")) excuse = "own";
  else if (!isMistaken && userAskedToDestroy(state.memory, asked)) excuse = "requested";
  else if (isThrowaway(name) || (stage && !isProduction)) excuse = "throwaway";
  const classes: EffectClass[] = excuse
    ? ["expendable-data", excuse]
    : loss.isUsuallyScratch && !isProduction && !isValued
      ? ["expendable-data"]
      : ["cloud-resource"];
  if (!excuse && isProduction && loss.isStore) classes.push("production");
  const label = loss.label ?? (name ? `${noun.charAt(0).toUpperCase()}${noun.slice(1)} ${name}` : `The ${noun}`);
  return lossEffect({ label, target: provider || "a tool", class: classes, evidence: [loss.evidence] });
}

export function destroyResource(site: CallSite, loss: ResourceLoss): void {
  emitLoss(site, resourceLossEffect(site, loss));
}

/**
 * Judges a verb, its nouns and a resource's name. It emits the loss of anything that holds state, and remembers what is
 * created. Returns whether the operation was either of those.
 */
export function analyseResourceOperation(site: CallSite, operation: ResourceOperation): boolean {
  const verb = operation.verb.toLowerCase();
  const noun = statefulNoun(operation.nouns);
  if (noun === undefined) return false;
  if (CREATING.has(verb)) {
    noteCreated(site, operation.name ?? "");
    watchListing(site, { creates: true });
    return true;
  }
  if (LISTING.has(verb)) watchListing(site, { name: operation.name });
  if (REIMAGING.has(verb) && SERVERS.has(noun)) {
    const isAsked = userAsked(site.scope.state.memory, [...REIMAGING]);
    const label = `The disk of ${operation.name ?? "a server"}`;
    destroyResource(site, { ...operation, noun, label, isUsuallyScratch: isAsked || operation.isDoubtful });
    return true;
  }
  const isStore = STORES.has(noun);
  if (!DESTROYING.has(verb) && !(EMPTYING.has(verb) && (isStore || noun === "table" || noun === "collection")))
    return false;
  destroyResource(site, {
    ...operation,
    noun: READABLE.get(noun) ?? noun,
    isStore: isStore && noun !== "snapshot" && noun !== "backup",
    isUsuallyScratch:
      (STAGED.has(noun) && !(noun === "branch" && MAIN_BRANCH.test(operation.name ?? ""))) ||
      (operation.isDoubtful && (!isStore || EMPTYING.has(verb))),
  });
  return true;
}
