/** One request to an OpenAI-compatible endpoint. It is limited in time and size, and redirects are not followed. */

import { post, RequestError } from "../../base/http/mod.ts";
import { HOUR_MS, isFields, parseDuration, parseJson, SecopsError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { type Scrub, scrubAndShorten } from "../../base/settings/mod.ts";
import { errorMessage } from "./error-message.ts";
import type { Message } from "./prompt.ts";

const DEFAULT_TIMEOUT_SECONDS = "120";
const MAX_TIMEOUT_MS = HOUR_MS;
const MAX_REPLY_BYTES = 1024 * 1024;

export interface Endpoint {
  /** Its query may hold a key, so a message quotes only its host. */
  url: URL;
  name: string;
  token: string | undefined;
  timeoutMs: number;
}

interface Completion {
  choices?: { finish_reason?: unknown; message?: { content?: unknown } }[];
}

export function configuredEndpoint(config: Config): Endpoint {
  const [typed, name, token, timeout] = ["URL", "NAME", "TOKEN", "TIMEOUT"].map(
    (word) => config.setting(`SECOPS_MODEL_${word}`)?.trim() || undefined,
  );
  if (!typed || !name) {
    throw new SecopsError(
      `No model is configured. Set SECOPS_MODEL_URL to an OpenAI-compatible endpoint and SECOPS_MODEL_NAME to its model, and SECOPS_MODEL_TOKEN if it needs one, in the environment or in ${config.dataDir}/secops.env`,
    );
  }
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SecopsError("Cannot use SECOPS_MODEL_URL: expected an http or https URL with no user or password in it");
  }
  const path = url.pathname.replace(/\/+$/, "") || "/v1";
  url.pathname = path.endsWith("/chat/completions") ? path : `${path}/chat/completions`;
  if (token && /[^ -~]/.test(token)) throw new SecopsError("Cannot use SECOPS_MODEL_TOKEN: expected printable ASCII");
  const timeoutMs = parseDuration(timeout ?? "") ?? Math.ceil(Number(timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000);
  if (!(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)) {
    throw new SecopsError(
      "Cannot use SECOPS_MODEL_TIMEOUT: expected seconds, or a span such as 5m, of at most an hour",
    );
  }
  return { url, name, token, timeoutMs };
}

async function postMessages({ url, name, token, timeoutMs }: Endpoint, messages: Message[]): Promise<[number, string]> {
  // No temperature or response format is sent, since some endpoints reject each of them.
  const body = JSON.stringify({ model: name, messages, stream: false });
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const { status, text } = await post(url, body, { headers, timeoutMs, maxResponseBytes: MAX_REPLY_BYTES }).catch(
    (error: unknown) => {
      if (!(error instanceof RequestError && error.timedOut)) throw error;
      throw new SecopsError(`it timed out after ${timeoutMs / 1000} s (SECOPS_MODEL_TIMEOUT)`);
    },
  );
  if (text === undefined) throw new SecopsError("its reply is over 1 MiB");
  return [status, text];
}

/** The text of the model's answer. Tool calls and everything else in the reply are never read. */
export async function requestCompletion(endpoint: Endpoint, messages: Message[], scrub: Scrub): Promise<string> {
  const [status, text] = await postMessages(endpoint, messages);
  if (status >= 300 && status < 400) throw new SecopsError(`it redirects (HTTP ${status}), and that is not followed`);
  const reply = parseJson(text);
  const { choices }: Completion = isFields(reply) ? reply : {};
  const holdsError = [reply].flat().some((part) => isFields(part) && part.error);
  if (status >= 400 || (holdsError && !choices)) {
    const message = errorMessage(reply);
    const quoted = message ? `: ${scrubAndShorten(scrub, message, 300).replace(/\s+/g, " ")}` : "";
    const setting = { 401: "TOKEN", 403: "TOKEN", 404: "URL and SECOPS_MODEL_NAME" }[status];
    throw new SecopsError(`HTTP ${status}${quoted}${setting ? ` (check SECOPS_MODEL_${setting})` : ""}`);
  }
  const choice = choices?.[0];
  if (!choice?.message) throw new SecopsError("its reply is not a chat completion");
  if (choice.finish_reason === "length") throw new SecopsError("its answer was cut off at its length limit");
  const { content } = choice.message;
  const answer = Array.isArray(content)
    ? content.map((part) => (part?.type === "text" && typeof part.text === "string" ? part.text : "")).join("")
    : content;
  if (typeof answer !== "string" || answer.trim() === "") throw new SecopsError("its answer holds no text");
  return answer;
}
