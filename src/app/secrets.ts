/** Listing the credentials that agents were exposed to, and marking them rotated or ignored. */
import { readNumber } from "../../db/mod.ts";
import { counted, parsePageRequest } from "../base/mod.ts";
import type {
  ExposedSecret,
  SecretChange,
  SecretCounts,
  SecretDetail,
  SecretList,
  SecretState,
} from "../contracts/mod.ts";
import { countSessions } from "../findings/mod.ts";
import {
  countSecrets,
  countSecretsSeen,
  countUnsearchedSessions,
  listSecrets,
  readSecret,
  type SecretFilter,
  type SecretSortKey,
  setSecretState,
  streamSecrets,
} from "../findings/secrets/mod.ts";
import { type App, applyChange } from "./app.ts";

const UNLIMITED = Number.MAX_SAFE_INTEGER - 1;

export interface SecretQuery extends SecretFilter {
  /** By default, all of them. */
  limit?: number;
  cursor?: string;
}

export type SecretTotals = Pick<SecretList, "counts" | "sessions_read" | "not_checked">;

export interface SecretStream extends SecretTotals {
  secrets: Iterable<ExposedSecret>;
  truncated?: true;
}

type Reader = Pick<App, "store">;

export function listExposedSecrets({ store }: Reader, query: SecretQuery = {}): SecretList {
  const request = parsePageRequest<SecretSortKey>(query, "number number string", {
    default: UNLIMITED,
    max: UNLIMITED,
  });
  return store.read(() => {
    const { items, ...end } = listSecrets(store, query, request);
    return { secrets: items, ...readTotals({ store }), ...end };
  });
}

/** All the secrets in a state, up to `limit`, in little memory. */
export function streamExposedSecrets(
  { store }: Reader,
  { state, limit }: Pick<SecretQuery, "state" | "limit">,
): SecretStream {
  function countMatching(): number {
    const counts = countSecretsSeen(store, {});
    return state ? counts[state] : counts.open + counts.rotated + counts.ignored;
  }
  return store.read(() => ({
    secrets: streamSecrets(store, { state }, limit),
    ...readTotals({ store }),
    truncated: (limit !== undefined && countMatching() > limit) || undefined,
  }));
}

function readTotals({ store }: Reader): SecretTotals {
  const sessions = countSessions(store, {});
  return { counts: countSecrets(store), sessions_read: sessions, not_checked: describeGaps({ store }, sessions) };
}

function describeGaps({ store }: Reader, sessions: number): string[] {
  const [unread, withheld] = [readNumber(store, "unread_records"), readNumber(store, "withheld_calls")];
  const older = countUnsearchedSessions(store);
  return [
    sessions === 0 && "No session has been read yet, so nothing was searched.",
    older > 0 &&
      `${counted(older, "session")} from an earlier release could not be searched yet. A scan does that if the transcripts still exist.`,
    readNumber(store, "exported_at") > 0 &&
      "An OTLP export may leave out prompts and results, which were then not searched.",
    unread > 0 && `${counted(unread, "record")} could not be read.`,
    withheld > 0 && `${counted(withheld, "call")} came over OTLP without arguments.`,
  ].filter((gap) => gap !== false);
}

export function showExposedSecret({ store }: Reader, typed: string): SecretDetail {
  return store.read(() => readSecret(store, typed));
}

export function countExposedSecrets({ store }: Reader): SecretCounts {
  return countSecrets(store);
}

export function markSecret(app: App, typed: string, change: { to: SecretState; actor: string }): Promise<SecretChange> {
  return applyChange(app, () => setSecretState(app.store, typed, change));
}
