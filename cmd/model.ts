import { defineCommand } from "citty";
import { askModel, findModelResults, previewModelContext } from "../src/app/model.ts";
import { localOntology, resolveEntityId } from "../src/app/ontology.ts";
import { ENTITY_ID_ARG } from "../src/interfaces/cli/entity-argument.ts";
import { defineTool, parseCount, runTool } from "../src/interfaces/cli/mod.ts";
import { modelContextLines, modelListResult, modelResultNote } from "../src/interfaces/cli/views/model-views.ts";
import { findModelResult } from "../src/response/llm/mod.ts";

const DEFAULT_LIMIT = 25;

const showContext = defineTool({
  description: "Print exactly what would be sent to the model about an entity, without sending it",
  args: { id: ENTITY_ID_ARG },
  async run({ id }, context) {
    context.requireStore();
    const preview = await previewModelContext(context, localOntology(context), resolveEntityId(context, id));
    return { value: preview, view: () => modelContextLines(preview) };
  },
});

const explain = defineTool({
  description: "Ask the model at SECOPS_MODEL_URL about an entity, check its citations, and store the result",
  args: { id: ENTITY_ID_ARG },
  async run({ id }, context) {
    context.requireStore();
    const reader = localOntology(context);
    const result = await askModel(context, reader, { entity: resolveEntityId(context, id), actor: context.actor });
    return { value: result, view: () => modelResultNote(result, context.screen) };
  },
});

const list = defineTool({
  description: "List the model's stored explanations, newest first",
  args: {
    id: { ...ENTITY_ID_ARG, required: false },
    limit: { type: "string", valueHint: "N", description: `List at most this many (default: ${DEFAULT_LIMIT})` },
  },
  async run(args, context) {
    const limit = parseCount(args.limit, "--limit") ?? DEFAULT_LIMIT;
    context.requireStore();
    const entity = args.id && resolveEntityId(context, args.id);
    const found = await findModelResults(context, localOntology(context), { entity, limit: limit + 1 });
    return modelListResult(context, found, { limit, typedId: args.id });
  },
});

const show = defineTool({
  description: "Show one stored explanation",
  args: { result: { type: "positional", required: true, description: "A result's ID, or a unique prefix of it" } },
  run(args, context) {
    const result = findModelResult(context.requireStore(), args.result);
    return { value: result, view: () => modelResultNote(result, context.screen) };
  },
});

export const model = defineCommand({
  meta: { description: "Ask a language model to explain an entity, and check its citations" },
  subCommands: { context: showContext, explain, list, show },
});

if (import.meta.main) await runTool(model, "model");
