import { messageOf, ProblemError } from "../../base/mod.ts";
import { createClient } from "../../client/mod.ts";
import { edgeOf } from "../../fleet/runner/mod.ts";
import { ok, type Patient, problem, type Verdict, warning } from "./remark.ts";

const TIMEOUT_MS = 5000;
const TOKEN_FIX = "Set SECOPS_EDGE_TOKEN to one of the edge's bridge tokens";

/** Sends a snapshot that is none. An edge checks the token first, so its refusal tells of that, and nothing is stored. */
export async function* checkEdge({ config }: Patient): AsyncGenerator<Verdict> {
  // Plain HTTP is remarked on with the settings.
  const edge = edgeOf(config, () => {});
  if (!edge) return;
  const { url, token } = edge;
  if (!token) return yield problem("SECOPS_EDGE_URL is set, but SECOPS_EDGE_TOKEN is not", TOKEN_FIX);
  const client = createClient({ url, tokens: { bridge: token }, timeoutMs: TIMEOUT_MS });
  const error = await client.sendSnapshot("{}", crypto.randomUUID()).then(
    () => "It accepted an empty snapshot, so it is no edge",
    (refusal: unknown) => refusal,
  );
  const code = error instanceof ProblemError ? error.code : undefined;
  if (code === "invalid_request") yield ok(`${url} answers, and knows the token`);
  else if (code === "unauthenticated") yield problem(`${url} does not know the token`, TOKEN_FIX);
  else if (code === "wrong_token") yield problem(`${url} knows the token, but for another role`, TOKEN_FIX);
  else if (code === "rate_limited") yield warning(`${url} asks this token to wait`, "Try again in a minute");
  else yield problem(messageOf(error), "Check SECOPS_EDGE_URL, the network, and that the edge is running");
}
