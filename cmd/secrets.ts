import { defineCommand } from "citty";
import { markSecret, showExposedSecret, streamExposedSecrets } from "../src/app/secrets.ts";
import { SECRET_STATES } from "../src/contracts/mod.ts";
import { defineTool, parseCount, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { secretChangeResult, secretListResult, secretResult } from "../src/interfaces/cli/views/secret-views.ts";

const ID = { type: "positional", required: true, description: "A secret's ID, or a unique prefix of it" } as const;
const STATES = SECRET_STATES.join(", ");

const list = defineTool({
  description: "List the credentials that reached a model or a transcript, open ones first",
  args: {
    state: { type: "string", valueHint: "STATE", description: `Only those in this state: ${STATES}` },
    limit: { type: "string", valueHint: "N", description: "List at most this many" },
  },
  run(args, context) {
    const state = args.state === undefined ? undefined : parseWord(args.state, SECRET_STATES, "state");
    const limit = parseCount(args.limit, "--limit");
    return secretListResult(streamExposedSecrets(context, { state, limit }), context.view);
  },
});

const show = defineTool({
  description: "Show where a secret came from, who saw it, where it was sent, and how to revoke it",
  args: { id: ID },
  run: (args, context) => secretResult(showExposedSecret(context, args.id), context.view),
});

const setState = defineTool({
  description: "Mark a secret. A rotated one opens again if it is seen again, and an ignored one does not",
  args: { id: ID, state: { type: "positional", required: true, description: STATES } },
  async run(args, context) {
    const to = parseWord(args.state, SECRET_STATES, "state");
    return secretChangeResult(await markSecret(context, args.id, { to, actor: context.actor }));
  },
});

export const secrets = defineCommand({
  meta: { description: "See which keys and passwords your agents exposed, and track their rotation" },
  subCommands: { list, show, "set-state": setState },
});

if (import.meta.main) await runTool(secrets, "secrets");
