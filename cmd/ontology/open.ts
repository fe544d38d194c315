/** The ontology that a command is aimed at: the local store's, or a server's. */
import { type OntologyReader, UsageError } from "../../src/contracts/mod.ts";
import { resolveFindingId } from "../../src/findings/mod.ts";
import { createOntology, type Ontology } from "../../src/ontology/mod.ts";
import { auditedDriver } from "../../src/ops/mod.ts";
import { workspaceOf } from "../../src/projection/mod.ts";
import { type Context, existingStore } from "../cli/mod.ts";

const WHOLE_FINDING_ID = /^OCF-[\dA-F]{16}$/i;
const START_OF_FINDING_ID = /^OCF-[\dA-F]{1,15}$/i;

/** Its changes go into the audit trail. */
export function localOntology(context: Context): Ontology {
  const sql = auditedDriver(existingStore(context));
  return createOntology({ sql, workspace: workspaceOf(context.config), now: Date.now });
}

export async function readerOf(context: Context, url: string | undefined): Promise<OntologyReader> {
  if (url === undefined) return localOntology(context);
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new UsageError("--url takes an address such as http://127.0.0.1:8090.");
  }
  const { createClient } = await import("../../src/api/mod.ts");
  const tokens = {
    read: firstToken(context.config.setting("SECOPS_READ_TOKEN")),
    intelligence: firstToken(context.config.setting("SECOPS_INTELLIGENCE_TOKEN")),
  };
  return createClient({ url, tokens });
}

/** A setting lists `token` or `label:token`, with commas between. */
function firstToken(setting: string | undefined): string | undefined {
  const first = setting?.split(",").find((entry) => entry.trim() !== "") ?? "";
  return first.slice(first.indexOf(":") + 1).trim() || undefined;
}

/** What was typed, as an entity's ID. A finding's own ID will do, and on the local store a unique start of it. */
export function entityIdOf(context: Context, typed: string, url?: string): string {
  if (WHOLE_FINDING_ID.test(typed)) return `finding:svc:${typed.toUpperCase()}`;
  if (url !== undefined || !START_OF_FINDING_ID.test(typed)) return typed;
  return `finding:svc:${resolveFindingId(existingStore(context), typed)}`;
}
