import * as useCases from "../../src/app/ontology.ts";
import type { Context } from "../../src/interfaces/cli/mod.ts";
import type { Ontology } from "../../src/ontology/mod.ts";

export function localOntology(context: Context): Ontology {
  context.requireStore();
  return useCases.localOntology(context);
}

export { resolveEntityId as entityIdOf } from "../../src/app/ontology.ts";
