/**
 * Turns what the ontology returns into the short, redacted records of a context. Only the fields named here are sent.
 */

import { MASK, redact } from "../../base/redact/mod.ts";
import { type Scrub, scrubAndShorten } from "../../base/settings/mod.ts";
import type { Conflict, Entity, EvidenceReference, Relationship, Risk, TimelineItem } from "../../contracts/mod.ts";

const MAX_TEXT_LENGTH = 500;
const MAX_ALIASES = 5;
const MAX_PROPERTIES_LENGTH = { subject: 2500, other: 600 };

export interface EntityRecord {
  id: string;
  name: string;
  aliases?: string[];
  properties?: Record<string, unknown>;
  [field: string]: unknown;
}

export interface RelationshipRecord extends Pick<Relationship, "from" | "type" | "to"> {
  ref: string;
  expired?: true;
}

export interface EvidenceRecord extends EvidenceReference {
  ref: string;
}

export interface EventRecord extends Pick<TimelineItem, "type" | "time" | "summary"> {
  ref: string;
}

/** Makes the records of one context, and counts the values that it shortened. */
export class RecordBuilder {
  shortened = 0;
  readonly #scrub: Scrub;

  constructor(scrub: Scrub) {
    this.#scrub = scrub;
  }

  text(text: string, length = MAX_TEXT_LENGTH): string {
    if (text.length > length) this.shortened++;
    return scrubAndShorten(this.#scrub, text, length);
  }

  entity(entity: Entity, role: keyof typeof MAX_PROPERTIES_LENGTH): EntityRecord {
    const { id, type, name, aliases, source, first_seen, last_seen, confidence, freshness } = entity;
    if (aliases.length > MAX_ALIASES) this.shortened++;
    return {
      id: this.#scrub(id),
      type,
      name: this.text(name),
      ...(aliases.length > 0 && { aliases: aliases.slice(0, MAX_ALIASES).map((alias) => this.text(alias, 200)) }),
      source: this.text(source),
      ...(role === "subject" && { first_seen, confidence }),
      last_seen,
      freshness: freshness.state,
      properties: this.#properties(entity.properties, MAX_PROPERTIES_LENGTH[role]),
    };
  }

  relationship({ from, type, to, freshness }: Relationship, number: number): RelationshipRecord {
    const record = { ref: `rel-${number}`, from: this.#scrub(from), type, to: this.#scrub(to) };
    return freshness.state === "expired" ? { ...record, expired: true } : record;
  }

  evidence(reference: EvidenceReference, number: number): EvidenceRecord {
    const { entity_id, source, locator, content_hash, summary, observed_at } = reference;
    return {
      ref: `ev-${number}`,
      entity_id: this.#scrub(entity_id),
      source: this.text(source),
      locator: this.#scrub(locator),
      content_hash: content_hash && this.#scrub(content_hash),
      summary: this.text(summary),
      observed_at,
    };
  }

  event({ type, time, summary }: TimelineItem, number: number): EventRecord {
    return { ref: `event-${number}`, time, type: this.text(type), summary: this.text(summary) };
  }

  conflict({ property, state, claims }: Conflict): object {
    return {
      property: this.text(property),
      state,
      claims: claims.map(({ source, value }) => ({ source: this.text(source), value: this.#value(value, property) })),
    };
  }

  /** Leaves out the time of the assessment, so that the context's hash changes only when the risk does. */
  risk({ score, level, factors, proposal }: Risk): object {
    const reasons = Object.entries(factors).map(([name, { value, reason }]) => [
      name,
      { value, reason: this.text(reason, 250) },
    ]);
    return { ref: "risk", score, level, factors: Object.fromEntries(reasons), proposal: this.text(proposal.summary) };
  }

  #properties(properties: Record<string, unknown>, length: number): Record<string, unknown> | undefined {
    let left = length;
    const kept: [string, unknown][] = [];
    for (const entry of Object.entries(this.#value(properties, "") as object)) {
      const size = JSON.stringify(entry).length;
      if (size > left) this.shortened++;
      else {
        left -= size;
        kept.push(entry);
      }
    }
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  }

  #value(value: unknown, name: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#value(item, name));
    if (typeof value === "object" && value !== null) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.#value(item, key)]));
    }
    if (typeof value !== "string" && typeof value !== "number") return value;
    // Under a name such as `password`, any value is a secret.
    const pair = `${JSON.stringify(name)}: ${JSON.stringify(redact(String(value)))}`;
    if (redact(pair) !== pair) return MASK;
    if (typeof value === "string") return this.text(value);
    return this.#scrub(String(value)) === String(value) ? value : MASK;
  }
}
