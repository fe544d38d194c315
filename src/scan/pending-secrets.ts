import type { Store } from "../../db/mod.ts";
import { MASK } from "../base/redact/mod.ts";
import { type AgentEvent, ATTACHMENT_TOOL, type CallEvent, type Outcome, type SecretSource } from "../contracts/mod.ts";
import type { Analysis } from "../detection/analyser/mod.ts";
import { parseEffects } from "../findings/mod.ts";
import {
  type Exposure,
  type FoundValue,
  fileFingerprint,
  findCredentials,
  findLoneKey,
  findRandomValues,
  KnownValues,
  nameLoneKey,
  recordExposure,
  type Sighting,
  typedPassword,
  updateSentOutcome,
} from "../findings/secrets/mod.ts";
import { cleanLocator, cleanName, cleanTime } from "./clean.ts";
import { findCall, type StoredCall } from "./event-table.ts";
import { textsOf } from "./event-texts.ts";
import { type AnalysedCall, destinationsOf, findSentFiles, originOf, showsSecret } from "./secret-flow.ts";
import type { Thread } from "./thread.ts";

const MAX_MASKED = 32;
const COMMIT_SIGHTINGS = 2000;

export interface SearchedEvent {
  id: string;
  /** For a result, its call. */
  callId?: string;
  call?: StoredCall;
  /** The result was read before. It is not searched for values that were learned since, so that a copy adds nothing. */
  isCopy?: boolean;
}

type Analyse = (knownSecrets: string[], onTypedPasswords: (values: readonly string[]) => void) => Analysis;

/** The exposed secrets that the next commit will write. It holds fingerprints and redacted text only. */
export class PendingSecrets {
  readonly #store: Store;
  readonly #known: KnownValues;
  readonly #exposures: Exposure[] = [];
  readonly #calls = new Map<string, AnalysedCall>();
  #sightings = 0;

  constructor(store: Store) {
    this.#store = store;
    this.#known = new KnownValues(store);
  }

  /** Whether it holds enough for a commit. A few results can show many thousands of keys. */
  get isFull(): boolean {
    return this.#sightings >= COMMIT_SIGHTINGS;
  }

  /** Searches an event around its analysis, which masks what is found and says where it goes. */
  search(event: AgentEvent, { thread, place }: { thread: Thread; place: SearchedEvent }, analyse: Analyse): Analysis {
    const found = this.#findValues(event, place);
    const values = [...found.values()].flat();
    const analysis = analyse(
      values.filter(({ isUnmarked }) => isUnmarked).map(({ spelling }) => spelling),
      (passwords) => {
        const typed = passwords.flatMap((password) => typedPassword(password) ?? []);
        if (typed.length > 0)
          found.set(
            "",
            typed.filter(({ value }) => !values.some((other) => other.value === value)),
          );
      },
    );
    if (event.kind === "call") this.#calls.set(place.id, analysis);
    const sends = event.kind === "call" ? this.#findUnseenSends(event, analysis) : [];
    if (found.size === 0 && sends.length === 0) return analysis;

    // The analysis may have added typed passwords.
    const exposed = [...found.values()].flat();
    const spellings = exposed.map(({ spelling }) => spelling);
    const base = { ...describeEvent(event, thread, place), ...this.#findSource(event, place, spellings) };
    const sightings = exposed.map(({ value, spelling }): Sighting => {
      const sentTo = event.kind === "call" ? destinationsOf(event, analysis.effects, spelling) : [];
      return { ...base, fingerprint: this.#known.fingerprint(value), sentTo: sentTo.length > 0 ? sentTo : null };
    });
    this.#sightings += sightings.length;
    this.#exposures.push({
      credentials: [...found].flatMap(([text, values]) => this.#known.learn(text, values)),
      sightings: [...sightings, ...sends.map((send) => ({ ...base, ...send }))],
    });
    return analysis;
  }

  /** Call it in the commit's transaction, after the events are written. */
  save(run: number, updatedCalls: Iterable<StoredCall>): void {
    const store = this.#store;
    if (this.#exposures.length > 0) this.#known.saveKey();
    for (const exposure of this.#exposures) {
      for (const sighting of exposure.sightings)
        if (sighting.sentTo) sighting.outcome = this.#outcomeOf(sighting.eventId);
      recordExposure(store, exposure, run);
    }
    for (const call of updatedCalls) updateSentOutcome(store, call);
  }

  /** The values in each of an event's texts that has any. */
  #findValues(event: AgentEvent, place: SearchedEvent): Map<string, FoundValue[]> {
    const found = new Map<string, FoundValue[]>();
    const options = { isTyped: event.kind !== "result", hasMasks: event.session.runtime === "openclaw" };
    for (const text of textsOf(event)) {
      const values = findCredentials(text, options);
      for (const known of place.isCopy ? [] : this.#known.find(text))
        if (!values.some(({ value }) => value === known.value)) values.push(known);
      const lone = event.kind === "result" && values.length === 0 ? findLoneKey(text) : undefined;
      const call = lone && this.#callOf(place);
      if (lone && call && showsSecret(call)) values.push(nameLoneKey(lone, call.summary));
      if (values.length > 0) found.set(text, values);
    }
    return found;
  }

  /** What a call sends that may hold a secret which it does not show: a secret file, or a generated value. */
  #findUnseenSends(
    call: CallEvent,
    { effects }: Analysis,
  ): (Partial<Sighting> & Pick<Sighting, "fingerprint" | "sentTo">)[] {
    if (!effects.some(({ kind }) => kind === "send" || kind === "fetch")) return [];
    const files = findSentFiles(effects).map(([origin, sentTo]) => {
      return { source: "file" as const, origin, fingerprint: fileFingerprint(origin), sentTo };
    });
    const values = findRandomValues(call.text).map((value) => {
      return { fingerprint: this.#known.fingerprint(value), sentTo: destinationsOf(call, effects, value) };
    });
    return [...files, ...values.filter(({ sentTo }) => sentTo.length > 0)];
  }

  #findSource(
    event: AgentEvent,
    place: SearchedEvent,
    spellings: string[],
  ): { source: SecretSource; origin: string | null } {
    if (event.kind === "prompt") return { source: event.delegated ? "arguments" : "prompt", origin: null };
    const isResult = event.kind === "result";
    const call = this.#callOf(place);
    // A result may be the first to show that a word of its call is a secret.
    const summary = spellings
      .slice(0, MAX_MASKED)
      .reduce((text, spelling) => text.replaceAll(spelling, MASK), call.summary);
    const origin = originOf({ summary, effects: call.effects }, isResult ? "read" : "write") || null;
    return { source: !isResult ? "arguments" : place.call?.tool === ATTACHMENT_TOOL ? "attachment" : "result", origin };
  }

  #callOf({ id, callId = id, call }: SearchedEvent): AnalysedCall {
    const pending = this.#calls.get(callId);
    if (pending || !call) return pending ?? { summary: "", effects: [] };
    const stored = this.#store.sqlite
      .query<{ summary: string; effects: string | null }, [number]>("SELECT summary, effects FROM events WHERE seq = ?")
      .get(call.seq);
    return { summary: stored?.summary ?? "", effects: parseEffects(stored?.effects) };
  }

  #outcomeOf(callId: string): Outcome {
    return findCall(this.#store, callId)?.outcome ?? "unknown";
  }
}

function describeEvent(event: AgentEvent, { runtime, session }: Thread, { id, callId = id }: SearchedEvent) {
  const isUnseen = event.kind === "result" && event.beforeMasking === true;
  const [model, provider] = [event.model, isUnseen ? "none" : event.provider];
  return {
    eventId: callId,
    time: cleanTime(event.time),
    runtime,
    session,
    model: model === undefined ? null : cleanName(model),
    provider: provider === undefined ? null : cleanName(provider),
    outcome: null,
    locator: cleanLocator(event.locator),
    provisional: event.exported === true || isUnseen,
  };
}
