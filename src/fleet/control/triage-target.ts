/** Works out which finding a `triage` command is about, and which machine has that finding. */
import { MATCHES_FETCHED, onlyMatch, parseIdPrefix } from "../../base/ids/mod.ts";
import { badParameter, ProblemError } from "../../base/mod.ts";
import { fieldError } from "../../ontology/mod.ts";
import type { ControlContext } from "./context.ts";
import { FINDING_PREFIX, ownerSql } from "./owners.ts";

const FINDING_PATH = "/payload/finding";
const FULL_ID_LENGTH = "OCF-".length + 16;
const FIND_BY_PREFIX = `
  SELECT substr(id, ${FINDING_PREFIX.length + 1}) AS id, ${ownerSql("found.id")} AS runner FROM entities found
  WHERE workspace = ?1 AND id >= ?2 AND id < ?2 || '~' AND live ORDER BY id LIMIT ${MATCHES_FETCHED}`;

interface TriageTarget {
  id: string;
  runner: string | null;
}

/** The prefix of a finding's ID in its stored form, however it was typed. */
export function parseFindingPrefix(path: string, typed: string): string {
  const prefix = parseIdPrefix("finding", typed);
  if (prefix) return prefix;
  throw badParameter(path, "Expected a finding's ID, such as OCF-3F2A9C01B7D45E68, or a prefix of one");
}

/**
 * Returns the finding's full ID, and the requested runner or else the finding's owner. A core's own findings get no
 * runner, so any runner may claim the command.
 */
export async function resolveTriageTarget(
  context: ControlContext,
  prefix: string,
  requestedRunner: string | null,
): Promise<TriageTarget> {
  // A runner may have a finding that has not arrived here yet.
  if (requestedRunner && prefix.length === FULL_ID_LENGTH) return { id: prefix, runner: requestedRunner };
  const own = context.ownFindings(prefix);
  const synced = await context.sql.query<TriageTarget>(FIND_BY_PREFIX, [context.workspace, FINDING_PREFIX + prefix]);
  const found = requireOneMatch(prefix, [
    ...own.map((id) => ({ id, runner: null })),
    ...synced.filter(({ id }) => !own.includes(id)),
  ]);
  const runner = requestedRunner ?? found.runner;
  if (runner === null && own.length === 0) throw badParameter("/runner", `No runner has synced ${found.id}: name one`);
  return { id: found.id, runner };
}

/** `onlyMatch`, with the field of the request added to its error. */
function requireOneMatch(prefix: string, matches: TriageTarget[]): TriageTarget {
  try {
    return onlyMatch("finding", prefix, matches);
  } catch (error) {
    throw error instanceof ProblemError ? fieldError(error.code, FINDING_PATH, error.message) : error;
  }
}
