import type { Store } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { createScrubber, scrubAndShorten } from "../../base/settings/mod.ts";
import type { ModelResult, OntologyReader } from "../../contracts/mod.ts";
import { checkClaims } from "./check-claims.ts";
import { buildContext } from "./context.ts";
import { configuredEndpoint, requestCompletion } from "./endpoint.ts";
import { parseReply } from "./parse-reply.ts";
import { saveResult } from "./results.ts";

interface ExplainOptions {
  config: Config;
  /** Only a reader, so that nothing a model says can be written to the ontology. */
  reader: OntologyReader;
  actor: string;
}

/** Asks the configured model about an entity, and stores its checked answer. */
export async function explainEntity(store: Store, id: string, options: ExplainOptions): Promise<ModelResult> {
  const endpoint = configuredEndpoint(options.config);
  const scrub = createScrubber(options.config);
  const context = await buildContext(options.reader, id, scrub);
  const { entity_id: entityId, hash: contextHash } = context;
  const { host } = endpoint.url;
  const actor = scrubAndShorten(scrub, options.actor, 100);
  const model = scrubAndShorten(scrub, endpoint.name, 200);
  // Audited before the request, since the context leaves the machine whether or not an answer comes back.
  const detail = { model, host, context_hash: contextHash };
  store.write(() => appendAudit(store, { actor, action: "model.asked", subject: entityId, detail }));

  const reply = await requestCompletion(endpoint, context.messages, scrub)
    .then(parseReply)
    .catch((cause) => {
      if (!(cause instanceof SecopsError)) throw cause;
      throw new SecopsError(`Cannot use the model at ${host}: ${cause.message}. No result was stored`, { cause });
    });
  return saveResult(store, { entityId, model, contextHash, actor, answer: checkClaims(reply, context, scrub) });
}
