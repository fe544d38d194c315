import type { Store } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { ModelResult, OntologyReader } from "../../contracts/mod.ts";
import { buildContext } from "./context.ts";
import { complete, endpointOf } from "./endpoint.ts";
import { groundReply } from "./ground.ts";
import { parseReply } from "./reply.ts";
import { saveResult } from "./results.ts";
import { createScrubber, scrubTo } from "./scrub.ts";

interface ExplainOptions {
  config: Config;
  /** The read model alone: nothing here can write to the graph. */
  reader: OntologyReader;
  actor: string;
}

/** Asks the configured model about an entity, and stores its checked answer. */
export async function explainEntity(store: Store, id: string, options: ExplainOptions): Promise<ModelResult> {
  const endpoint = endpointOf(options.config);
  const scrub = createScrubber(options.config);
  const context = await buildContext(options.reader, id, scrub);
  const { entity_id: entityId, hash: contextHash } = context;
  const { host } = endpoint.url;
  const actor = scrubTo(scrub, options.actor, 100);
  const model = scrubTo(scrub, endpoint.name, 200);
  // Before it is sent: the context has left whether or not an answer comes.
  const detail = { model, host, context_hash: contextHash };
  store.write(() => appendAudit(store, { actor, action: "model.asked", subject: entityId, detail }));

  const reply = await complete(endpoint, context.messages, scrub)
    .then(parseReply)
    .catch((cause) => {
      if (!(cause instanceof SecopsError)) throw cause;
      throw new SecopsError(`Cannot use the model at ${host}: ${cause.message}. No result was stored`, { cause });
    });
  return saveResult(store, { entityId, model, contextHash, actor, answer: groundReply(reply, context, scrub) });
}
