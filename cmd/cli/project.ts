/** Not in mod.ts, so that a tool which changes nothing does not load the projection. */
import { keepUp } from "../../src/projection/mod.ts";
import type { Context } from "./context.ts";

/** Carries what a tool has changed into the ontology. */
export function project({ store, config, log }: Context): Promise<void> {
  return keepUp(store, config, { warn: (message) => log.warn(message) });
}
