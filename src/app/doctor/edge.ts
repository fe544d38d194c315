import { messageOf, ProblemError } from "../../base/mod.ts";
import { createClient } from "../../client/mod.ts";
import { readEdgeSettings } from "../../fleet/runner/mod.ts";
import { type CheckContext, type CheckOutcome, ok, problem, warning } from "./check.ts";

const TIMEOUT_MS = 5000;
const TOKEN_FIX = "Set SECOPS_EDGE_TOKEN to one of the edge's bridge tokens";

/**
 * Tests the edge's token by sending an invalid, empty snapshot. The edge checks the token before the body, so its error
 * shows whether the token is good, and it stores nothing.
 */
export async function* checkEdge({ config }: CheckContext): AsyncGenerator<CheckOutcome> {
  // The warning about plain HTTP is dropped here, because `checkSettings` reports it.
  const edge = readEdgeSettings(config, () => {});
  if (!edge) return;
  const { url, token } = edge;
  if (!token) return yield problem("SECOPS_EDGE_URL is set, but SECOPS_EDGE_TOKEN is not", TOKEN_FIX);
  const client = createClient({ url, tokens: { bridge: token }, timeoutMs: TIMEOUT_MS });
  const error = await client.sendSnapshot("{}", crypto.randomUUID()).then(
    () => "The server accepted an empty snapshot, so it is not a secops edge",
    (reason: unknown) => reason,
  );
  const code = error instanceof ProblemError ? error.code : undefined;
  if (code === "invalid_request") yield ok(`${url} is reachable and accepts the token`);
  else if (code === "unauthenticated") yield problem(`${url} does not recognise the token`, TOKEN_FIX);
  else if (code === "wrong_token") yield problem(`${url} recognises the token, but it is for another role`, TOKEN_FIX);
  else if (code === "rate_limited") yield warning(`${url} is rate-limiting this token`, "Try again in a minute");
  else yield problem(messageOf(error), "Check SECOPS_EDGE_URL, the network, and that the edge is running");
}
