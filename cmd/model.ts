import { defineCommand } from "citty";
import type { ModelResult } from "../src/contracts/mod.ts";
import { type Context, defineTool, parseCount, runTool } from "../src/interfaces/cli/mod.ts";
import { modelResultLines, modelResultNote } from "../src/interfaces/cli/views/model-views.ts";
import {
  buildContext,
  createScrubber,
  explainEntity,
  findModelResult,
  listModelResults,
  namesOfEntity,
} from "../src/response/model/mod.ts";
import { entityIdOf, localOntology } from "./ontology/open.ts";
import { ID } from "./ontology/reads.ts";

const USUAL_LIMIT = 25;

function print(context: Context, result: ModelResult): void {
  if (context.json) context.out.json(result);
  else context.out.lines(modelResultNote(result, context.screen));
}

const showContext = defineTool({
  description: "Print exactly what a model would be sent about an entity. It needs no model",
  args: { id: ID },
  async run({ id }, context) {
    const built = await buildContext(localOntology(context), entityIdOf(context, id), createScrubber(context.config));
    if (context.json) context.out.json(built);
    else context.out.lines([built.messages.map(({ role, content }) => `[${role}]\n${content}`).join("\n\n")]);
  },
});

const explain = defineTool({
  description: "Ask the model at SECOPS_MODEL_URL about an entity, check what it cites, and store the result",
  args: { id: ID },
  async run({ id }, context) {
    const options = { config: context.config, reader: localOntology(context), actor: context.actor };
    print(context, await explainEntity(context.store, entityIdOf(context, id), options));
  },
});

const list = defineTool({
  description: "List the stored results, the latest first",
  args: {
    id: { ...ID, required: false },
    limit: { type: "string", valueHint: "N", description: `At most this many (default: ${USUAL_LIMIT})` },
  },
  async run(args, context) {
    const limit = parseCount(args.limit, "--limit") ?? USUAL_LIMIT;
    const entityIds = args.id ? await namesOfEntity(localOntology(context), entityIdOf(context, args.id)) : undefined;
    const found = listModelResults(context.requireStore(), { entityIds, limit: limit + 1 });
    const results = found.slice(0, limit).map(({ result }) => result);
    if (context.json) context.out.jsonList("results", results);
    else context.out.lines(modelResultLines(results, context.screen));
    context.out.flush();
    if (found.length > limit) context.log.info("There are more: raise --limit.");
    if (found.length === 0 && !context.json) {
      context.log.info(`No results yet. Ask for one with ${context.command("model", "explain", args.id ?? "ID")}`);
    }
  },
});

const show = defineTool({
  description: "Show one stored result",
  args: { result: { type: "positional", required: true, description: "A result's ID, or a unique start of it" } },
  run: ({ result }, context) => print(context, findModelResult(context.requireStore(), result)),
});

export const model = defineCommand({
  meta: { description: "Have a language model explain an entity, with what it cites checked" },
  subCommands: { context: showContext, explain, list, show },
});

if (import.meta.main) await runTool(model, "model");
