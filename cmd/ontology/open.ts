/** The ontology that a command is aimed at: the local store's, or a server's. */

import { auditedDriver } from "../../src/audit/mod.ts";
import { workspaceOf } from "../../src/base/settings/mod.ts";
import type { OntologyReader } from "../../src/contracts/mod.ts";
import { resolveFindingId } from "../../src/findings/mod.ts";
import { type Context, remoteClient } from "../../src/interfaces/cli/mod.ts";
import { createOntology, type Ontology } from "../../src/ontology/mod.ts";

const WHOLE_FINDING_ID = /^OCF-[\dA-F]{16}$/i;
const START_OF_FINDING_ID = /^OCF-[\dA-F]{1,15}$/i;

/** Its changes go into the audit trail. */
export function localOntology(context: Context): Ontology {
  const sql = auditedDriver(context.requireStore());
  return createOntology({ sql, workspace: workspaceOf(context.config), now: Date.now });
}

export async function readerOf(context: Context, url: string | undefined): Promise<OntologyReader> {
  return url === undefined ? localOntology(context) : remoteClient(context, url);
}

/** What was typed, as an entity's ID. A finding's own ID will do, and on the local store a unique start of it. */
export function entityIdOf(context: Context, typed: string, url?: string): string {
  if (WHOLE_FINDING_ID.test(typed)) return `finding:svc:${typed.toUpperCase()}`;
  if (url !== undefined || !START_OF_FINDING_ID.test(typed)) return typed;
  return `finding:svc:${resolveFindingId(context.requireStore(), typed)}`;
}
