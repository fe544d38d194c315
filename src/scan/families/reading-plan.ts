/** Decides which transcripts a scan reads side by side. All the others are read one after another. */
import type { Store } from "../../../db/mod.ts";
import { collectGarbageIfLarge } from "../../base/memory/mod.ts";
import type { Batch, CursorLookup, Source, Transcript } from "../../runtimes/mod.ts";
import type { ScanObserver } from "../context.ts";
import { type Candidate, groupFamilies } from "./grouping.ts";
import { interleave, type Member } from "./interleave.ts";
import { findBookmark, peek } from "./transcript-reader.ts";

const PEEKS_PER_PAUSE = 200;

interface Planned {
  source: Source;
  name: string;
  /** Left out if its source can list it again cheaply, since a first scan may plan tens of thousands. */
  transcript?: Transcript;
  /** The time of its first new event, if that was looked at. */
  time?: number;
  family?: Planned[];
}

interface PlanOptions {
  cursors: CursorLookup;
  /** When the search for sources began. */
  startedAt: number;
  observer: ScanObserver;
  /** Called before a source is looked at, and before a family's reading moves on to it. */
  onOpen(source: Source, stage: "peek" | "read"): void;
}

export class ReadingPlan {
  readonly #options: PlanOptions;
  readonly #planned = new Map<Source, Planned[]>();
  /** For each source, its transcripts that were read apart. */
  readonly #readApart = new Map<Source, Map<string, boolean>>();
  readonly #unchanged = new Set<Source>();

  constructor(options: PlanOptions) {
    this.#options = options;
  }

  /** Looks at whose the new events in each source are. */
  async prepare(store: Store, sources: Source[]): Promise<void> {
    const { cursors, observer, onOpen } = this.#options;
    // The search leaves much behind, and the first look at a transcript may load an index of all its siblings.
    collectGarbageIfLarge();
    const candidates: (Candidate & { entry: Planned })[] = [];
    for (const source of sources) {
      if (source.isDrained) continue;
      if (!source.listsWithoutOpening) onOpen(source, "peek");
      // If this fails, so does reading the source, which reports it.
      const transcripts = await source.listTranscripts?.(cursors).catch(() => undefined);
      if (transcripts?.length === 0) this.#unchanged.add(source);
      if (!transcripts?.length) continue;
      if (source.listsWithoutOpening) onOpen(source, "peek");
      const first = candidates.length;
      for (const transcript of transcripts) {
        const next = transcript.session ? undefined : await peek(transcript, cursors);
        const { session = transcript.session, time } = next ?? {};
        if (!session?.id) continue;
        const { name, namedAfter } = transcript;
        const entry = { source, name, transcript: source.listsWithoutOpening ? undefined : transcript, time };
        candidates.push({ session: { ...session, details: undefined }, namedAfter, entry });
      }
      const planned = candidates.slice(first).map(({ entry }) => entry);
      this.#planned.set(source, planned);
      if (this.#planned.size % PEEKS_PER_PAUSE > 0) continue;
      collectGarbageIfLarge();
      await observer.pause?.();
    }
    for (const group of groupFamilies(store, candidates)) {
      const family = group.map(({ entry }) => entry);
      for (const member of family) member.family = family;
    }
  }

  hasNothingNew(source: Source): boolean {
    return source.isDrained === true || this.#unchanged.has(source);
  }

  /** The sources that are read together with this one. */
  listRelatives(source: Source): Source[] {
    const families = new Set((this.#planned.get(source) ?? []).map(({ family }) => family));
    return [...families].flatMap((family = []) => family.map((member) => member.source));
  }

  /** What is new in a source, and with it the rest of each family that has a transcript there. */
  async *read(source: Source): AsyncGenerator<Batch> {
    const planned = this.#planned.get(source) ?? [];
    this.#planned.delete(source);
    for (const entry of planned) {
      if (this.#readApart.get(source)?.has(entry.name)) continue;
      const family = entry.family ?? ((await this.#mayHaveFamily(entry)) ? [entry] : undefined);
      if (family) yield* interleave(await this.#toMembers(family), this.#options);
    }
    yield* source.read(this.#options.cursors, this.#readApart.get(source));
  }

  /** Undefined if its file has gone, which reading its source reports. */
  async #findTranscript({ source, transcript }: Planned): Promise<Transcript | undefined> {
    return transcript ?? (await source.listTranscripts?.(this.#options.cursors).catch(() => undefined))?.[0];
  }

  /** It was last read as part of a family, or is being written and so may have started a sub-agent since the search. */
  async #mayHaveFamily(entry: Planned): Promise<boolean> {
    const { cursors, startedAt } = this.#options;
    const transcript = entry.time !== undefined && (await this.#findTranscript(entry));
    if (!transcript) return false;
    return transcript.changedSince(startedAt) || findBookmark(transcript, cursors) !== undefined;
  }

  async #toMembers(family: Planned[]): Promise<Member[]> {
    const members: Member[] = [];
    for (const entry of family) {
      const { source, time } = entry;
      const transcript = await this.#findTranscript(entry);
      if (!transcript) continue;
      const readApart = this.#readApart.getOrInsertComputed(source, () => new Map());
      const first = time === undefined ? await peek(transcript, this.#options.cursors) : { time };
      readApart.set(transcript.name, first === null);
      const onFinish = (): void => void readApart.set(transcript.name, true);
      const onLoad = (): void => this.#options.onOpen(source, "read");
      if (first) members.push({ transcript, time: first.time ?? 0, onLoad, onFinish });
    }
    return members;
  }
}
