import { type Static, Type } from "@sinclair/typebox";
import {
  approve,
  execute,
  findActions,
  propose,
  proposeFromRisk,
  reject,
  rollback,
  showAction,
} from "../../../app/actions.ts";
import type { App } from "../../../app/app.ts";
import { badParameter, normaliseWord, parsePageRequest, requireWords, toPage } from "../../../base/mod.ts";
import {
  ACTION_STATES,
  ActionKindSchema,
  type OntologyReader,
  PAGE_END,
  PageQuerySchema,
  type Remediation,
  RemediationSchema,
} from "../../../contracts/mod.ts";
import { resolveFindingId } from "../../../findings/mod.ts";
import { listKinds } from "../../../response/actions/mod.ts";
import { resolveCaseId } from "../../../response/cases/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/actions";
const ONE_ACTION = { id: "An action's ID, or a unique prefix of it", response: RemediationSchema };
const STEP = { ...ONE_ACTION, method: "POST" as const, role: "operator" as const, errors: [409] };
const NO_OTHER_FIELDS = { additionalProperties: false };

const text = (description: string, maxLength = 10_000) => Type.Optional(Type.String({ maxLength, description }));
const reason = text("The reason to record in the history and the audit trail");

const QuerySchema = Type.Object({
  state: text(`Comma-separated: ${ACTION_STATES.join(", ")}`, 100),
  kind: text("Only actions of this kind", 64),
  finding: text("Only actions that remediate this finding", 64),
  case: text("Only actions that belong to this case", 64),
  ...PageQuerySchema.properties,
});
const ProposalSchema = Type.Object(
  {
    kind: text("The kind of action. The name of a class stands for its most common kind", 64),
    target: text("What to act on"),
    from_risk: text("An entity. Proposes the next step that its risk suggests, in place of kind and target", 512),
    parameters: Type.Optional(Type.Record(Type.String(), Type.Union([Type.String(), Type.Number(), Type.Boolean()]))),
    reason,
    finding: text("The finding that the action remediates", 64),
    case: text("The case that the action belongs to", 64),
  },
  NO_OTHER_FIELDS,
);
const ApprovalSchema = Type.Object(
  { plan_hash: text("The hash of the plan that the approver saw", 64), reason },
  NO_OTHER_FIELDS,
);
const RejectionSchema = Type.Object({ reason }, NO_OTHER_FIELDS);

function proposeFromBody(
  app: App,
  ontology: OntologyReader,
  body: Static<typeof ProposalSchema> & { actor: string },
): Promise<Remediation> {
  const { kind, target, from_risk: entity, actor, parameters: own, ...common } = body;
  const parameters = Object.fromEntries(
    Object.entries({ ...own, ...common }).map(([name, value]) => [name, String(value)]),
  );
  if (entity !== undefined) {
    if ((kind ?? target) !== undefined) throw badParameter("/from_risk", "It chooses the kind and the target itself");
    return proposeFromRisk(app, ontology, { entity, parameters, actor });
  }
  if (kind !== undefined && target !== undefined) return propose(app, { kind, target, parameters, actor });
  throw badParameter(kind === undefined ? "/kind" : "/target", "Expected a kind and a target, or from_risk");
}

export function actionRoutes(app: App, ontology: OntologyReader): Route[] {
  const { store } = app;
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "actions",
      summary: "List actions, newest first",
      path: BASE,
      query: QuerySchema,
      response: Type.Object({ items: Type.Array(RemediationSchema), ...PAGE_END }),
      errors: [404],
      async handle({ query }) {
        const { state, kind, finding } = query;
        const filter = {
          states: requireWords("state", state, ACTION_STATES),
          kind: kind && normaliseWord(kind),
          finding: finding && resolveFindingId(store, finding),
          case: query.case && resolveCaseId(store, query.case),
        };
        const request = parsePageRequest<[createdAt: number, id: string]>(query, "number string");
        const found = await findActions(app, { ...filter, after: request.after, limit: request.limit + 1 });
        return toPage(found, request, ({ created_at, id }) => [Date.parse(created_at), id]);
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "actionKinds",
      summary: "List the kinds of action, with their targets and parameters",
      path: "/api/v1/action-kinds",
      response: Type.Object({ items: Type.Array(ActionKindSchema) }),
      handle: () => ({ items: listKinds() }),
    }),
    defineRoute({
      ...ONE_ACTION,
      method: "GET",
      role: "read",
      name: "action",
      summary: "Get one action, with its exact plan, its approval and its history",
      path: `${BASE}/{id}`,
      handle: ({ id }) => showAction(app, id),
    }),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "proposeAction",
      summary:
        "Propose an action: give a kind and target, or use the step suggested by an entity's risk. Nothing runs yet",
      path: BASE,
      body: ProposalSchema,
      response: RemediationSchema,
      errors: [404, 409],
      handle: ({ body, caller: { actor } }) => proposeFromBody(app, ontology, { ...body, actor }),
    }),
    defineRoute({
      ...STEP,
      name: "approveAction",
      summary: "Approve an action's plan. The approval expires if it is not used in time",
      path: `${BASE}/{id}/approve`,
      body: ApprovalSchema,
      optionalBody: true,
      handle: ({ id, body, caller: { actor } }) =>
        approve(app, id, { actor, hash: body.plan_hash, reason: body.reason }),
    }),
    defineRoute({
      ...STEP,
      name: "rejectAction",
      summary: "Reject a proposed or approved action that has not run",
      path: `${BASE}/{id}/reject`,
      body: RejectionSchema,
      optionalBody: true,
      handle: ({ id, body, caller: { actor } }) => reject(app, id, { actor, ...body }),
    }),
    defineRoute({
      ...STEP,
      name: "executeAction",
      summary: "Carry out an approved plan. If the attempt fails, the action is returned in the state `failed`",
      path: `${BASE}/{id}/execute`,
      handle: ({ id, caller: { actor } }) => execute(app, id, { actor }),
    }),
    defineRoute({
      ...STEP,
      name: "rollbackAction",
      summary: "Undo an action, unless that would overwrite a later change",
      path: `${BASE}/{id}/rollback`,
      handle: ({ id, caller: { actor } }) => rollback(app, id, { actor }),
    }),
  ];
}
