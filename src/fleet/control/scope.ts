/** Holds a labelled bridge token to its own machine: its source, its asset and its findings. */
import { DuplicateKeyError, ProblemError, type Statement } from "../../base/mod.ts";
import type { SyncBody } from "../../contracts/mod.ts";
import { type Context, parseId, runnerSource } from "../../ontology/mod.ts";
import { notYours } from "./bodies.ts";
import type { Speaker } from "./context.ts";
import { ASSET, FINDING, standingsOf, take } from "./owners.ts";

export type Guard = (body: SyncBody) => Promise<Statement[]>;

/** An ID as it was spelled at one place in a body. */
export interface Mention {
  id: string;
  path: string;
  /** Set where the body claims the entity itself. A `runner` takes it even if others have described it before. */
  claim?: "runner" | "other";
}

/** The fields of each list that name an entity. */
const ID_FIELDS = {
  entities: ["id"],
  relationships: ["from", "to"],
  evidence: ["entity_id"],
  events: ["entity_id"],
  merges: ["from", "into"],
  withdrawals: ["id", "from", "to"],
} as const;

export function scoped<Result>(
  context: Context,
  speaker: Speaker | undefined,
  sync: (guard?: Guard) => Promise<Result>,
): Promise<Result> {
  if (!speaker) return sync();
  return againIfBeaten(() => sync((body) => admit(context, mentionsIn(body, speaker), speaker)));
}

/** A write that lost the race for an ID is made once more, and then finds whose the ID is. */
export function againIfBeaten<Result>(write: () => Promise<Result>): Promise<Result> {
  return write().catch((error) => (error instanceof DuplicateKeyError ? write() : Promise.reject(error)));
}

/** Refuses any mention of another machine's things, in one query. Gives the statements that take what is free. */
export async function admit(context: Context, mentions: Mention[], speaker: Speaker): Promise<Statement[]> {
  const { name, machines } = speaker;
  const places = Map.groupBy(mentions, ({ id }) => ownableId(id));
  const ids = [...places.keys()].filter((id) => id !== undefined);
  if (ids.length === 0) return [];
  const free: string[] = [];
  const foreign: string[] = [];
  for (const standing of await standingsOf(context, ids, name)) {
    const { id, shared } = standing;
    const here = places.get(id) ?? [];
    const namesake = id.startsWith(ASSET) ? id.slice(ASSET.length) : "";
    const owner = machines.has(namesake) ? namesake : standing.owner;
    if (owner !== null && owner !== name) foreign.push(here[0]?.path ?? "");
    if (owner === null && here.some(({ claim }) => claim === "runner" || (claim && !shared))) free.push(id);
  }
  if (foreign.length > 0) throw notYours(speaker, ...foreign);
  return free.length > 0 ? [take(context, free, name)] : [];
}

/** The normal form of a machine's asset or finding, and undefined for any other text. */
export function ownableId(text: string): string | undefined {
  const shown = visible(text);
  if (!/^(?:asset|finding):/i.test(shown)) return undefined;
  try {
    const { id } = parseId(shown);
    return id.startsWith(ASSET) || id.startsWith(FINDING) ? id : undefined;
  } catch (error) {
    // An alias may be any text.
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, "").trim();
}

/** Every place where a body names an entity. Throws at a source that is, or reads like, another runner's. */
function mentionsIn(body: SyncBody, speaker: Speaker): Mention[] {
  const own = runnerSource(speaker.name);
  function checkSource(source: string | undefined, path: string): void {
    const isRunners = source && visible(source).toLowerCase().startsWith(runnerSource(""));
    if (isRunners && source !== own) throw notYours(speaker, `${path}/source`);
  }
  checkSource(body.source, "");
  const mentions: Mention[] = [];
  for (const list of Object.keys(ID_FIELDS) as (keyof typeof ID_FIELDS)[]) {
    for (const [index, record] of (body[list] ?? []).entries()) {
      const path = `/${list}/${index}`;
      checkSource(record.source, path);
      const by = (record.source ?? body.source) === own ? "runner" : "other";
      const claim = list === "entities" ? by : undefined;
      for (const field of ID_FIELDS[list]) {
        const id: unknown = Reflect.get(record, field);
        if (typeof id === "string") mentions.push({ id, path: `${path}/${field}`, claim });
      }
    }
  }
  for (const [index, { aliases = [] }] of body.entities.entries()) {
    mentions.push(...aliases.map((id, at) => ({ id, path: `/entities/${index}/aliases/${at}` })));
  }
  return mentions;
}
