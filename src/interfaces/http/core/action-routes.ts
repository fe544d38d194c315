import { type Static, Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { badParameter, foldWord, requireWords } from "../../../base/mod.ts";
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
import {
  approveAction,
  executeAction,
  expireApprovals,
  type Gate,
  listActions,
  listKinds,
  type Proposal,
  proposalFromRisk,
  proposeAction,
  readAction,
  rejectAction,
  resolveActionId,
  rollbackAction,
} from "../../../response/actions/mod.ts";
import { resolveCaseId } from "../../../response/cases/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/actions";
const ONE = { id: "An action's ID, or a unique start of it", response: RemediationSchema };
const STEP = { ...ONE, method: "POST" as const, role: "operator" as const, errors: [409] };
const CLOSED = { additionalProperties: false };

const text = (description: string, maxLength = 10_000) => Type.Optional(Type.String({ maxLength, description }));
const reason = text("Why, for the history and the audit trail");

const QuerySchema = Type.Object({
  state: text(`With commas between: ${ACTION_STATES.join(", ")}`, 100),
  kind: text("Only those of this kind", 64),
  finding: text("Only those that remediate this finding", 64),
  case: text("Only those that belong to this case", 64),
  ...PageQuerySchema.properties,
});
const ProposalSchema = Type.Object(
  {
    kind: text("The kind of action, or a class", 64),
    target: text("What it acts on"),
    from_risk: text("In place of kind and target: the entity whose risk proposes them", 512),
    parameters: Type.Optional(Type.Record(Type.String(), Type.Union([Type.String(), Type.Number(), Type.Boolean()]))),
    reason,
    finding: text("The finding that it remediates", 64),
    case: text("The case that it belongs to", 64),
  },
  CLOSED,
);
const ApprovalSchema = Type.Object(
  { plan_hash: text("The hash of the plan that the approver saw", 64), reason },
  CLOSED,
);
const RejectionSchema = Type.Object({ reason }, CLOSED);

async function proposalOf(
  ontology: OntologyReader,
  body: Static<typeof ProposalSchema>,
): Promise<Omit<Proposal, "actor">> {
  const { kind, target, from_risk, parameters: own, ...common } = body;
  const parameters = Object.fromEntries(Object.entries({ ...own, ...common }).map(([name, is]) => [name, String(is)]));
  if (from_risk === undefined) {
    if (kind !== undefined && target !== undefined) return { kind, target, parameters };
    throw badParameter(kind === undefined ? "/kind" : "/target", "Expected a kind and a target, or from_risk");
  }
  if ((kind ?? target) !== undefined) throw badParameter("/from_risk", "It chooses the kind and the target itself");
  const proposed = await proposalFromRisk(ontology, from_risk);
  return { ...proposed, parameters: { ...proposed.parameters, ...parameters } };
}

export function actionRoutes({ store, config, afterChange }: App, ontology: OntologyReader): Route[] {
  const gate: Gate = { store, config };
  const settle = async (): Promise<unknown> => ((await expireApprovals(gate)) > 0 ? afterChange() : undefined);

  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "actions",
      summary: "Actions, the latest first",
      path: BASE,
      query: QuerySchema,
      response: Type.Object({ items: Type.Array(RemediationSchema), ...PAGE_END }),
      errors: [404],
      async handle({ query }) {
        const { state, kind, finding } = query;
        const filter = {
          states: requireWords("state", state, ACTION_STATES),
          kind: kind && foldWord(kind),
          finding: finding && resolveFindingId(store, finding),
          case: query.case && resolveCaseId(store, query.case),
        };
        await settle();
        return pageOf<Remediation>(
          {
            items: (after) => listActions(store, { ...filter, until: after && -after[1] }),
            placeOf: ({ created_at, id }) => [0, -Date.parse(created_at), id],
          },
          query,
        );
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "actionKinds",
      summary: "The kinds of action, with the target and the parameters of each",
      path: "/api/v1/action-kinds",
      response: Type.Object({ items: Type.Array(ActionKindSchema) }),
      handle: () => ({ items: listKinds(gate) }),
    }),
    defineRoute({
      ...ONE,
      method: "GET",
      role: "read",
      name: "action",
      summary: "One action, with its exact plan, its approval and its history",
      path: `${BASE}/{id}`,
      handle: ({ id }) => settle().then(() => readAction(store, resolveActionId(store, id))),
    }),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "proposeAction",
      summary: "Propose an action, by hand or from an entity's risk. Nothing runs yet",
      path: BASE,
      body: ProposalSchema,
      response: RemediationSchema,
      errors: [404, 409],
      async handle({ body, caller: { actor } }) {
        const proposal = await proposalOf(ontology, body);
        return proposeAction(gate, { ...proposal, actor }).finally(afterChange);
      },
    }),
    defineRoute({
      ...STEP,
      name: "approveAction",
      summary: "Approve an action's plan, for a limited time",
      path: `${BASE}/{id}/approve`,
      body: ApprovalSchema,
      optionalBody: true,
      handle({ id, body, caller: { actor } }) {
        const { plan_hash: hash, reason } = body;
        return approveAction(gate, id, { actor, hash, reason }).finally(afterChange);
      },
    }),
    defineRoute({
      ...STEP,
      name: "rejectAction",
      summary: "End an action that has not run",
      path: `${BASE}/{id}/reject`,
      body: RejectionSchema,
      optionalBody: true,
      handle: ({ id, body, caller: { actor } }) => rejectAction(gate, id, { actor, ...body }).finally(afterChange),
    }),
    defineRoute({
      ...STEP,
      name: "executeAction",
      summary: "Carry out an approved plan. An attempt that goes wrong is answered with the state `failed`",
      path: `${BASE}/{id}/execute`,
      handle: ({ id, caller: { actor } }) => executeAction(gate, id, { actor }).finally(afterChange),
    }),
    defineRoute({
      ...STEP,
      name: "rollbackAction",
      summary: "Take an action back, unless that would overwrite a later change",
      path: `${BASE}/{id}/rollback`,
      handle: ({ id, caller: { actor } }) => rollbackAction(gate, id, { actor }).finally(afterChange),
    }),
  ];
}
