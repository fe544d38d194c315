/** Defines an `ontology` tool that only reads, from the local store or from the server at `--url`. */
import type { ArgsDef, CommandDef, ParsedArgs } from "citty";
import { localOntology, resolveEntityId, toEntityId } from "../../app/ontology.ts";
import type { OntologyReader } from "../../contracts/mod.ts";
import type { Context } from "./context.ts";
import { remoteClient } from "./remote.ts";
import { defineTool } from "./tool.ts";
import type { ViewOptions } from "./views/parts.ts";

const URL_ARG = {
  type: "string",
  valueHint: "URL",
  description:
    "Read from this server instead of the local store. Needs SECOPS_READ_TOKEN, or SECOPS_INTELLIGENCE_TOKEN for risk",
} as const;

interface OntologyRead<Args extends ArgsDef, Value> {
  description: string;
  args: Args;
  /** `id` is the entity ID that the `id` argument resolves to, if the tool has that argument. */
  read(reader: OntologyReader, args: ParsedArgs<Args>, id: string): Promise<Value>;
  view(value: Value, view: ViewOptions): string[];
  hint?(value: NoInfer<Value>): string;
}

/** With `--json` the tool prints the API's response, whether that came from a server or from the local store. */
export function defineOntologyRead<const Args extends ArgsDef, Value>(tool: OntologyRead<Args, Value>): CommandDef {
  return defineTool<ArgsDef>({
    description: tool.description,
    args: { ...tool.args, url: URL_ARG },
    async run(args, context) {
      const { url, id: typed = "" } = args as { url?: string; id?: string };
      const { reader, id } = await openReader(context, url, typed);
      const value = await tool.read(reader, args as ParsedArgs<Args>, id);
      const command = (...words: string[]): string => context.command(...words, ...(url ? ["--url", url] : []));
      // A server's sessions are not in the local store, which may not even exist.
      const view = { ...context.view, command, ...(url !== undefined && { sessionOf: undefined }) };
      return { value, view: () => tool.view(value, view), hint: () => tool.hint?.(value) };
    },
  });
}

async function openReader(
  context: Context,
  url: string | undefined,
  typed: string,
): Promise<{ reader: OntologyReader; id: string }> {
  if (url !== undefined) return { reader: await remoteClient(context, url), id: toEntityId(typed) };
  context.requireStore();
  return { reader: localOntology(context), id: resolveEntityId(context, typed) };
}
