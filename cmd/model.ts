import { defineCommand } from "citty";
import { askModel, findModelResults, previewModelContext } from "../src/app/model.ts";
import { ENTITY_ARG, localOntologyReader, parseEntityArg } from "../src/interfaces/cli/local-entity.ts";
import { defineTool, parseCount, runTool } from "../src/interfaces/cli/mod.ts";
import { modelContextLines, modelListResult, modelResultNote } from "../src/interfaces/cli/views/model-views.ts";
import { findModelResult } from "../src/response/model/mod.ts";

const DEFAULT_LIMIT = 25;

const showContext = defineTool({
  description: "Print exactly what a model would be sent about an entity. It needs no model",
  args: { id: ENTITY_ARG },
  async run({ id }, context) {
    const preview = await previewModelContext(context, localOntologyReader(context), parseEntityArg(context, id));
    return { value: preview, view: () => modelContextLines(preview) };
  },
});

const explain = defineTool({
  description: "Ask the model at SECOPS_MODEL_URL about an entity, check what it cites, and store the result",
  args: { id: ENTITY_ARG },
  async run({ id }, context) {
    const reader = localOntologyReader(context);
    const result = await askModel(context, reader, { entity: parseEntityArg(context, id), actor: context.actor });
    return { value: result, view: () => modelResultNote(result, context.screen) };
  },
});

const list = defineTool({
  description: "List the stored results, the latest first",
  args: {
    id: { ...ENTITY_ARG, required: false },
    limit: { type: "string", valueHint: "N", description: `At most this many (default: ${DEFAULT_LIMIT})` },
  },
  async run(args, context) {
    const limit = parseCount(args.limit, "--limit") ?? DEFAULT_LIMIT;
    const entity = args.id && parseEntityArg(context, args.id);
    const found = await findModelResults(context, localOntologyReader(context), { entity, limit: limit + 1 });
    return modelListResult(context, found, { limit, typedId: args.id });
  },
});

const show = defineTool({
  description: "Show one stored result",
  args: { result: { type: "positional", required: true, description: "A result's ID, or a unique start of it" } },
  run(args, context) {
    const result = findModelResult(context.requireStore(), args.result);
    return { value: result, view: () => modelResultNote(result, context.screen) };
  },
});

export const model = defineCommand({
  meta: { description: "Have a language model explain an entity, with what it cites checked" },
  subCommands: { context: showContext, explain, list, show },
});

if (import.meta.main) await runTool(model, "model");
