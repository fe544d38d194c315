import {
  type ActivityPage,
  ActivityPageSchema,
  type ActivityQuery,
  type AgentList,
  AgentListSchema,
  type AgentsQuery,
  type BulkTriaged,
  BulkTriagedSchema,
  EntityViewSchema,
  type Finding,
  FindingSchema,
  type FindingsOverview,
  FindingsOverviewSchema,
  type FindingsPage,
  FindingsPageSchema,
  type FindingsQuery,
  type IndicatorsRequest,
  type IndicatorsResult,
  IndicatorsResultSchema,
  LineageSchema,
  NeighborsSchema,
  type OntologyReader,
  type PageQuery,
  QualitySchema,
  type Receipt,
  ReceiptSchema,
  RiskSchema,
  type Rollup,
  type RollupPage,
  RollupPageSchema,
  type RollupQuery,
  SearchPageSchema,
  type SecretChange,
  SecretChangeSchema,
  type SecretDetail,
  SecretDetailSchema,
  type SecretList,
  SecretListSchema,
  type SecretState,
  type SecretsQuery,
  type SessionsPage,
  SessionsPageSchema,
  type SessionsQuery,
  type SessionView,
  SessionViewSchema,
  type Story,
  StorySchema,
  type SyncBody,
  TimelinePageSchema,
  type Triage,
} from "../contracts/mod.ts";
import { type ControlClient, controlClient } from "./control-client.ts";
import { type Bytes, type ClientOptions, createTransport, encodePathSegment } from "./transport.ts";

/**
 * An error response throws a `ProblemError`. A server that is unreachable, too slow or not a secops server throws a
 * plain `SecopsError`.
 */
export interface Client extends OntologyReader, ControlClient {
  /** With a `key`, sending the same body again gives the same receipt and writes nothing. */
  sync(body: SyncBody, options?: { key?: string }): Promise<Receipt>;
  /** Sends a serialised sync body as it is, once. `failureOf` tells what to do about an error. */
  sendSync(bytes: Bytes, key: string): Promise<Receipt>;
  findings(query?: FindingsQuery): Promise<FindingsPage>;
  finding(id: string): Promise<Finding>;
  triage(id: string, change: Triage): Promise<Finding>;
  /** Changes all of them, or none. */
  triageMany(ids: string[], change: Triage): Promise<BulkTriaged>;
  findingsSummary(query?: Omit<FindingsQuery, "limit" | "cursor">): Promise<FindingsOverview>;
  story(id: string, query?: { context?: number }): Promise<Story>;
  addNote(id: string, text: string): Promise<Finding>;
  agents(query?: AgentsQuery): Promise<AgentList>;
  activity(query?: ActivityQuery): Promise<ActivityPage>;
  activityRollup(rollup: Rollup, query?: RollupQuery): Promise<RollupPage>;
  activityIndicators(body: IndicatorsRequest): Promise<IndicatorsResult>;
  secrets(query?: SecretsQuery): Promise<SecretList>;
  secret(id: string): Promise<SecretDetail>;
  setSecretState(id: string, state: SecretState): Promise<SecretChange>;
  sessions(query?: SessionsQuery): Promise<SessionsPage>;
  session(id: string, query?: PageQuery): Promise<SessionView>;
}

/** A client of a core or an edge. Each call uses the token of its own role. */
export function createClient(options: ClientOptions): Client {
  const send = createTransport(options);
  const role = "read";
  const entity = (id: string): string => `ontology/entities/${encodePathSegment(id)}`;
  const finding = (id: string): string => `findings/${encodePathSegment(id)}`;
  return {
    ...controlClient(send),
    search: (query) => send("ontology/search", SearchPageSchema, { role, query }),
    entity: async (id) => send(entity(id), EntityViewSchema, { role }),
    neighbors: async (id, query) => send(`${entity(id)}/neighbors`, NeighborsSchema, { role, query }),
    timeline: async (id, query) => send(`${entity(id)}/timeline`, TimelinePageSchema, { role, query }),
    lineage: async (id, query) => send(`${entity(id)}/lineage`, LineageSchema, { role, query }),
    risk: async (id, query) => send(`${entity(id)}/risk`, RiskSchema, { role: "intelligence", query }),
    quality: () => send("ontology/quality", QualitySchema, { role }),
    sync: (body, { key } = {}) => send("ontology/sync", ReceiptSchema, { role: "bridge", method: "POST", body, key }),
    sendSync: (bytes, key) => send("ontology/sync", ReceiptSchema, { role: "bridge", method: "POST", bytes, key }),
    findings: (query) => send("findings", FindingsPageSchema, { role, query }),
    finding: async (id) => send(finding(id), FindingSchema, { role }),
    triage: async (id, body) => send(finding(id), FindingSchema, { role: "operator", method: "PATCH", body }),
    triageMany: (ids, change) =>
      send("findings/triage", BulkTriagedSchema, { role: "operator", method: "POST", body: { ids, ...change } }),
    findingsSummary: (query) => send("findings/summary", FindingsOverviewSchema, { role, query }),
    story: async (id, query) => send(`${finding(id)}/story`, StorySchema, { role, query }),
    addNote: async (id, text) =>
      send(`${finding(id)}/notes`, FindingSchema, { role: "operator", method: "POST", body: { text } }),
    agents: (query) => send("agents", AgentListSchema, { role, query }),
    activity: (query) => send("activity/search", ActivityPageSchema, { role, query }),
    activityRollup: (rollup, query) => send(`activity/${rollup}`, RollupPageSchema, { role, query }),
    activityIndicators: (body) => send("activity/indicators", IndicatorsResultSchema, { role, method: "POST", body }),
    secrets: (query) => send("secrets", SecretListSchema, { role, query }),
    secret: async (id) => send(`secrets/${encodePathSegment(id)}`, SecretDetailSchema, { role }),
    setSecretState: async (id, state) =>
      send(`secrets/${encodePathSegment(id)}`, SecretChangeSchema, {
        role: "operator",
        method: "PATCH",
        body: { state },
      }),
    sessions: (query) => send("sessions", SessionsPageSchema, { role, query }),
    session: async (id, query) => send(`sessions/${encodePathSegment(id)}`, SessionViewSchema, { role, query }),
  };
}
