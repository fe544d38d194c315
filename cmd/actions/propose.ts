import type { ArgsDef } from "citty";
import { UsageError } from "../../src/base/mod.ts";
import { type Context, defineTool, GLOBAL_FLAGS, parseWord } from "../../src/interfaces/cli/mod.ts";
import { COMMON_PARAMETERS, listKinds, proposalFromRisk, proposeAction } from "../../src/response/actions/mod.ts";
import { entityIdOf, localOntology } from "../ontology/open.ts";
import { ACTOR, gateOf, printAction } from "./open.ts";

const KINDS = listKinds();

const OWN = {
  kind: { type: "positional", required: false, description: KINDS.map(({ kind }) => kind).join(", ") },
  target: { type: "string", valueHint: "TARGET", description: "What it acts on; `actions kinds` says what each takes" },
  "from-risk": { type: "string", valueHint: "ENTITY", description: "Take the kind and target from an entity's risk" },
  set: { type: "string", valueHint: "NAME=VALUE,...", description: "Any parameter of the kind" },
  actor: ACTOR,
} as const;

/** Each parameter of any kind is also a flag, unless that name is taken. */
const PARAMETER_FLAGS: ArgsDef = Object.fromEntries(
  [...new Set([COMMON_PARAMETERS, ...KINDS.map(({ parameters }) => parameters)].flatMap(Object.keys))]
    .map((name) => [name.replaceAll("_", "-"), { type: "string", valueHint: "VALUE", description: meaningOf(name) }])
    .filter(([flag]) => !(String(flag) in { ...OWN, ...GLOBAL_FLAGS })),
);

function meaningOf(name: string): string {
  const common: Record<string, string | undefined> = COMMON_PARAMETERS;
  const takers = KINDS.filter(({ parameters }) => name in parameters);
  const meaning = takers.length === 1 ? `: ${takers[0]?.parameters[name]}` : "";
  return common[name] ?? `For ${takers.map(({ kind }) => kind).join(", ")}${meaning}`;
}

function parametersOf(args: Record<string, unknown> & { set?: string }): Record<string, string> {
  // A value may hold commas, so only one that a name and `=` follow starts another.
  const set = (args.set?.split(/,(?=[A-Za-z][\w-]*=)/) ?? []).map((pair): [string, unknown] => {
    const [, name, value] = /^([A-Za-z][\w-]*)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new UsageError(`Cannot use "${pair}" for --set: it takes NAME=VALUE.`);
    return [name, value];
  });
  const flags = Object.keys(PARAMETER_FLAGS).map((flag): [string, unknown] => [flag, args[flag]]);
  const given = [...flags, ...set].filter((pair): pair is [string, string] => typeof pair[1] === "string");
  const twice = given.find(([name], at) => given.findIndex(([other]) => other === name) !== at);
  if (twice) throw new UsageError(`${twice[0]} is given twice.`);
  return Object.fromEntries(given);
}

async function subjectOf(
  context: Context,
  args: { kind?: string; target?: string; "from-risk"?: string },
): ReturnType<typeof proposalFromRisk> {
  const { kind, target, "from-risk": entity } = args;
  if (entity !== undefined) {
    if (kind ?? target) throw new UsageError("--from-risk chooses the kind and the target itself.");
    return proposalFromRisk(localOntology(context), entityIdOf(context, entity));
  }
  if (kind === undefined) throw new UsageError("Missing KIND, or --from-risk ENTITY.");
  const words = KINDS.flatMap((known) => [known.kind, ...known.aliases]);
  const word = parseWord(kind, words, "kind of action");
  if (target === undefined) throw new UsageError("Missing --target.");
  return { kind: word, target, parameters: {} };
}

export const propose = defineTool({
  description: "Work out an action's exact plan and store it for approval. Nothing runs yet",
  args: { ...OWN, ...PARAMETER_FLAGS } as typeof OWN,
  async run(args, context) {
    const typed = parametersOf(args);
    const { kind, target, parameters } = await subjectOf(context, args);
    const proposal = { kind, target, parameters: { ...parameters, ...typed }, actor: args.actor ?? context.actor };
    const action = await proposeAction(gateOf(context), proposal);
    await context.afterChange();
    printAction(context, action);
  },
});
