/** The argument that names an entity in the local store's ontology. */
import { sqliteDriver } from "../../../db/mod.ts";
import { workspaceOf } from "../../base/settings/mod.ts";
import type { OntologyReader } from "../../contracts/mod.ts";
import { resolveFindingId } from "../../findings/mod.ts";
import { createOntology } from "../../ontology/mod.ts";
import type { Context } from "./context.ts";

const WHOLE_FINDING_ID = /^OCF-[\dA-F]{16}$/i;
const START_OF_FINDING_ID = /^OCF-[\dA-F]{1,15}$/i;

export const ENTITY_ARG = {
  type: "positional",
  required: true,
  description: "An entity's ID or alias, a package URL, or a finding's ID",
} as const;

/**
 * Turns a finding's ID, or a unique start of it, into its ontology ID. Anything else is left for the ontology to
 * resolve.
 */
export function parseEntityArg(context: Context, typed: string): string {
  if (WHOLE_FINDING_ID.test(typed)) return `finding:svc:${typed.toUpperCase()}`;
  return START_OF_FINDING_ID.test(typed) ? `finding:svc:${resolveFindingId(context.requireStore(), typed)}` : typed;
}

export function localOntologyReader(context: Context): OntologyReader {
  const sql = sqliteDriver(context.requireStore());
  return createOntology({ sql, workspace: workspaceOf(context.config), now: Date.now });
}
