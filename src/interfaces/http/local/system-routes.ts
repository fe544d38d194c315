import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { checkHealth } from "../../../app/health/mod.ts";
import { resolveConflict } from "../../../app/ontology.ts";
import { type AuditEntry, listAudit, readHead, verifyAudit } from "../../../audit/mod.ts";
import { parsePageRequest, parseTimeParameter, toPage } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";
import {
  type AuditItem,
  AuditPageSchema,
  AuditVerdictSchema,
  ConflictSchema,
  HealthSchema,
  ONTOLOGY_LIMITS,
  PageQuerySchema,
  SourcesPageSchema,
} from "../../../contracts/mod.ts";
import { listSourceLocations } from "../../../scan/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { researchSources } from "./research-sources.ts";

const READ = { method: "GET", role: "read" } as const;
const VALUE_LENGTH = 500;
const MAX_DETAIL_VALUES = 32;

const Name = Type.String({ minLength: 1, maxLength: ONTOLOGY_LIMITS.idLength });
const text = (description: string) => Type.Optional(Type.String({ maxLength: ONTOLOGY_LIMITS.idLength, description }));

const AuditQuerySchema = Type.Object({
  actor: text("Only entries whose actor contains this text, ignoring case"),
  action: text("An action or a prefix of one, such as finding.status or case"),
  subject: text("Only entries whose subject contains this text, ignoring case"),
  since: text("An RFC 3339 time, a date, or an age such as 24h"),
  ...PageQuerySchema.properties,
});
const ResolutionSchema = Type.Object(
  { entity_id: Name, property: Name, source: Name },
  { additionalProperties: false },
);

/** An entry's detail may be as large as a policy, so only its plain values are served. */
function toAuditItem({ detail, ...entry }: AuditEntry): AuditItem {
  const plain = Object.entries(detail).filter(([, value]) => typeof value !== "object");
  const values = plain
    .slice(0, MAX_DETAIL_VALUES)
    .map(([name, value]) => [name, cleanText(String(value), VALUE_LENGTH)]);
  return { ...entry, detail: Object.fromEntries(values) };
}

export function systemRoutes(app: App): Route[] {
  const { store, config } = app;
  return [
    defineRoute({
      ...READ,
      name: "healthChecks",
      summary:
        "Run the health checks: whether scans are up to date, and whether anything is delayed or could not be read",
      path: "/api/v1/health",
      response: HealthSchema,
      handle: () => store.read(() => checkHealth(store, config)),
    }),
    defineRoute({
      ...READ,
      name: "sources",
      summary: "List the telemetry locations and research collectors, and when each was last read",
      path: "/api/v1/sources",
      query: PageQuerySchema,
      response: SourcesPageSchema,
      handle({ query }) {
        const request = parsePageRequest<[place: string]>(query, "string");
        const rows = listSourceLocations(store, { after: request.after?.[0], limit: request.limit + 1 });
        return { ...toPage(rows, request, ({ place }) => [place]), ...researchSources(store, config) };
      },
    }),
    defineRoute({
      ...READ,
      name: "audit",
      summary: "List audit entries, newest first, with the number and hash of the latest entry",
      path: "/api/v1/audit",
      query: AuditQuerySchema,
      response: AuditPageSchema,
      handle({ query }) {
        const { actor, action, subject } = query;
        const since = parseTimeParameter("since", query.since);
        const request = parsePageRequest<[seq: number]>(query, "number");
        return store.read(() => {
          const bounds = { before: request.after?.[0], limit: request.limit + 1 };
          const entries = [...listAudit(store, { search: { actor, action, subject }, since, ...bounds })];
          return { head: readHead(store), ...toPage(entries.reverse().map(toAuditItem), request, ({ seq }) => [seq]) };
        });
      },
    }),
    defineRoute({
      ...READ,
      name: "verifyAudit",
      summary: "Verify the whole audit trail, and report the first entry that was edited, removed or moved",
      path: "/api/v1/audit/verification",
      response: AuditVerdictSchema,
      handle: () => verifyAudit(store),
    }),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "resolveConflict",
      summary: "Resolve a conflict by choosing the source whose value is correct",
      path: "/api/v1/conflicts/resolve",
      body: ResolutionSchema,
      response: ConflictSchema,
      errors: [404, 409],
      handle(call) {
        const { entity_id, property, source } = call.body;
        call.subject = entity_id;
        return resolveConflict(app, entity_id, { property, source, actor: call.caller.actor });
      },
    }),
  ];
}
