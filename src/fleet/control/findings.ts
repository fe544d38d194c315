/** Which finding a `triage` means, and which machine has it. */
import { parseIdPrefix } from "../../base/ids/mod.ts";
import { badParameter } from "../../base/mod.ts";
import { fieldError } from "../../ontology/mod.ts";
import type { Coordinator } from "./context.ts";
import { FINDING, ownerOf } from "./owners.ts";

const PATH = "/payload/finding";
const WHOLE_LENGTH = "OCF-".length + 16;
const STARTING = `
  SELECT substr(id, ${FINDING.length + 1}) AS id, ${ownerOf("found.id")} AS runner FROM entities found
  WHERE workspace = ?1 AND id >= ?2 AND id < ?2 || '~' AND live LIMIT 2`;

interface Addressed {
  id: string;
  runner: string | null;
}

/** The start of a finding's ID as it is filed, however it was typed. */
export function findingStart(path: string, typed: string): string {
  const start = parseIdPrefix("finding", typed);
  if (start) return start;
  throw badParameter(path, "Expected a finding's ID, such as OCF-3F2A9C01B7D45E68, or a start of it");
}

/** The whole ID, and the runner that was named or else the owner. A core's own findings are for any runner. */
export async function addressTriage(context: Coordinator, start: string, named: string | null): Promise<Addressed> {
  // A runner may have a finding that has not arrived here yet.
  if (named && start.length === WHOLE_LENGTH) return { id: start, runner: named };
  const own = context.ownFindings(start);
  const synced = await context.sql.query<Addressed>(STARTING, [context.workspace, FINDING + start]);
  const [found, another] = [
    ...own.map((id) => ({ id, runner: null })),
    ...synced.filter(({ id }) => !own.includes(id)),
  ];
  if (!found) throw fieldError("not_found", PATH, `There is no finding ${start} here`);
  if (another) throw fieldError("not_found", PATH, `Several findings start with ${start}: give more of the ID`);
  const runner = named ?? found.runner;
  if (runner === null && own.length === 0) throw badParameter("/runner", `No runner has synced ${found.id}: name one`);
  return { id: found.id, runner };
}
