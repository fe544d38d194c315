import { Type } from "@sinclair/typebox";
import { PAGE_LIMITS, requireWord } from "../../base/mod.ts";
import { count, text } from "../../base/schema/mod.ts";
import {
  ConflictsPageSchema,
  EntityViewSchema,
  LineageSchema,
  NeighborsSchema,
  ONTOLOGY_LIMITS,
  PAGE,
  QualitySchema,
  ReceiptSchema,
  RiskSchema,
  SearchPageSchema,
  SyncBodySchema,
  TimelinePageSchema,
} from "../../contracts/mod.ts";
import type { Control } from "../../fleet/control/mod.ts";
import type { Ontology, SyncOptions, SyncResult } from "../../ontology/mod.ts";
import { checkBatchSize } from "../../ontology/mod.ts";
import { defineRoute, getTokenScope, type Route } from "./route.ts";

const { hops, nodes } = ONTOLOGY_LIMITS.traversal;
const BASE = "/api/v1/ontology";
const ENTITY = `${BASE}/entities/{id}`;
const READ = { method: "GET", role: "read" } as const;
const READ_ENTITY = { ...READ, id: "An entity's ID, an alias or a package URL, percent-encoded" };

/** The routes for one workspace's ontology. `control` restricts a labelled token to its own machine. */
export function ontologyRoutes(ontology: Ontology, control?: Control): Route[] {
  return [
    defineRoute({
      ...READ,
      name: "search",
      summary: "Search entities by ID, name or alias. Exact matches come first, then prefixes, then substrings",
      path: `${BASE}/search`,
      query: Type.Object({
        q: text("The text to search for. Wildcards have no special meaning", ONTOLOGY_LIMITS.idLength),
        type: text("Entity types, comma-separated"),
        ...PAGE,
      }),
      response: SearchPageSchema,
      handle(call) {
        call.subject = call.query.q ?? "";
        return ontology.search(call.query);
      },
    }),
    defineRoute({
      ...READ_ENTITY,
      name: "entity",
      summary: "Get one entity, with its sources, related records, evidence and history",
      path: ENTITY,
      response: EntityViewSchema,
      handle: ({ id }) => ontology.entity(id),
    }),
    defineRoute({
      ...READ_ENTITY,
      name: "neighbors",
      summary: "Get the entities and relationships connected to an entity",
      path: `${ENTITY}/neighbors`,
      query: Type.Object({
        depth: count("How many relationships away from the entity to look", { default: 1, max: hops }),
        direction: text("both (the default), out or in"),
        type: text("Relationship types to follow or entity types to visit, comma-separated"),
        limit: count("The maximum number of nodes", { default: nodes, max: nodes }),
      }),
      response: NeighborsSchema,
      handle: ({ id, query }) => ontology.neighbors(id, query),
    }),
    defineRoute({
      ...READ_ENTITY,
      name: "timeline",
      summary: "List an entity's events, newest first",
      path: `${ENTITY}/timeline`,
      query: Type.Object({ since: text("RFC 3339"), until: text("RFC 3339"), ...PAGE }),
      response: TimelinePageSchema,
      handle: ({ id, query }) => ontology.timeline(id, query),
    }),
    defineRoute({
      ...READ_ENTITY,
      name: "lineage",
      summary: "Get where an entity comes from and what it affects downstream",
      path: `${ENTITY}/lineage`,
      query: Type.Object({
        depth: count("How many relationships away to look in each direction", { default: hops, max: hops }),
      }),
      response: LineageSchema,
      handle: ({ id, query }) => ontology.lineage(id, query),
    }),
    defineRoute({
      ...READ_ENTITY,
      role: "intelligence",
      name: "risk",
      summary: "Get an entity's risk factors, and a suggested next step that can be undone",
      path: `${ENTITY}/risk`,
      query: Type.Object({
        as_of: text("Judge how recent the data is as if it were this RFC 3339 time (default: now)"),
      }),
      response: RiskSchema,
      handle: ({ id, query }) => ontology.risk(id, query),
    }),
    defineRoute({
      ...READ,
      name: "quality",
      summary: "Measure how complete and consistent the ontology is",
      path: `${BASE}/quality`,
      response: QualitySchema,
      handle: () => ontology.quality(),
    }),
    defineRoute({
      ...READ,
      name: "conflicts",
      summary: "List the properties on which sources disagree, by entity",
      path: `${BASE}/conflicts`,
      query: Type.Object({ state: text("open (the default), or all", 16), ...PAGE }),
      response: ConflictsPageSchema,
      handle: ({ query: { state = "open", limit = PAGE_LIMITS.default, cursor } }) =>
        ontology.conflicts({ all: requireWord("state", state, ["open", "all"]) === "all", limit, cursor }),
    }),
    defineRoute({
      method: "POST",
      role: "bridge",
      name: "sync",
      summary: "Add or update a batch of ontology records in one transaction",
      path: `${BASE}/sync`,
      headers: {
        request: {
          "Idempotency-Key":
            "Reusing a key returns the first receipt if the payload is the same, and is an error if not",
        },
        response: { "Idempotent-Replayed": "true if the key was already used, so nothing was written" },
      },
      body: SyncBodySchema,
      prepareBody: checkBatchSize,
      response: ReceiptSchema,
      unscoped: !control,
      async handle(call) {
        const key = call.request.headers.get("idempotency-key") ?? undefined;
        call.subject = key ?? "";
        const sync = (authorise?: SyncOptions["authorise"]): Promise<SyncResult> =>
          ontology.sync(call.body, { actor: call.caller.actor, key, authorise });
        const { receipt, replayed } = await (control ? control.withTokenScope(getTokenScope(call), sync) : sync());
        if (replayed) call.headers["idempotent-replayed"] = "true";
        call.subject = receipt.idempotency_key ?? receipt.receipt_id;
        return receipt;
      },
    }),
  ];
}
