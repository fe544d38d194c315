import type { Store } from "../../../db/mod.ts";
import type { AccessLog } from "../../audit/access-log/mod.ts";
import { type Caller, createHostCheck, createRateLimiter } from "../../base/http/mod.ts";
import { messageOf, PROBLEM_STATUS, type ProblemCode, ProblemError } from "../../base/mod.ts";
import { CHAT_WEBHOOK_PATH, type ChatAuthSettings, NO_SENDERS_MESSAGE } from "../../base/settings/mod.ts";
import { answerMessage } from "./answer.ts";
import { readForm } from "./form.ts";
import { maskSender } from "./mask-sender.ts";
import { fingerprintMessage, loadAnsweredMessages } from "./replays.ts";
import { toTwiml } from "./reply-text.ts";
import { isSigned } from "./signature.ts";

const MAX_MESSAGES_PER_MINUTE = 120;
const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };
const STORE_FAILURE_REPLY = "secops could not read its store, so nothing was checked. See the bridge's log.";

interface WebhookOptions {
  /** Undefined in unsigned mode, which accepts every request that is addressed to loopback. */
  admission: ChatAuthSettings | undefined;
  log: AccessLog;
  warn(message: string): void;
}

function toCaller(actor: string): Caller {
  return { role: "read", label: undefined, actor };
}

function textResponse(status: number, text: string, headers: Record<string, string> = {}): Response {
  const type = { "content-type": "text/plain; charset=utf-8" };
  return new Response(`${text}\n`, { status, headers: { ...HEADERS, ...type, ...headers } });
}

function twimlResponse(text?: string): Response {
  return new Response(toTwiml(text), { headers: { ...HEADERS, "content-type": "text/xml; charset=utf-8" } });
}

/** The bridge's request handler. */
export function createWebhook(
  store: Store,
  { admission, log, warn }: WebhookOptions,
): (request: Request) => Promise<Response> {
  const callers = new Map([...(admission?.senders ?? [])].map((sender) => [sender, toCaller(maskSender(sender))]));
  // Each allowed sender has their own rate limit. Strangers and replays share another, so they cannot use up a user's.
  const sharedCaller = toCaller(admission ? "whatsapp:unknown" : "unsigned");
  const secondsToWait = createRateLimiter(MAX_MESSAGES_PER_MINUTE, Date.now);
  const answered = loadAnsweredMessages(store);
  const checkHost = createHostCheck([]);
  const access = { method: "POST", route: CHAT_WEBHOOK_PATH, caller: undefined, code: undefined };

  function refuse(
    response: Response,
    code: ProblemCode,
    details: { caller?: Caller; method?: string; route?: string } = {},
  ): Response {
    log.tally({ ...access, status: response.status, code, ...details });
    return response;
  }

  function answerSender(form: URLSearchParams): Response {
    const [sender = "", ...extra] = new Set(form.getAll("From"));
    const caller = (extra.length === 0 && callers.get(sender)) || sharedCaller;
    const fingerprint = fingerprintMessage(form);
    const isReplay = admission && answered.has(fingerprint);
    const wait = secondsToWait(isReplay ? sharedCaller : caller);
    if (wait > 0) {
      return refuse(textResponse(429, "Too many messages", { "retry-after": String(wait) }), "rate_limited", {
        caller,
      });
    }
    if (admission && caller === sharedCaller) {
      log.record({ ...access, status: 403, code: "wrong_token" }, `sender ${maskSender(sender)}`);
      return textResponse(
        403,
        callers.size === 0 ? NO_SENDERS_MESSAGE : "This sender is not in SECOPS_CHAT_ALLOWED_SENDERS",
      );
    }
    if (isReplay) {
      log.record({ ...access, caller, status: 200 }, "replay, not answered");
      return twimlResponse();
    }
    try {
      const answer = answerMessage(store, form.get("Body") ?? "");
      const shouldRemember = admission && form.has("MessageSid");
      if (shouldRemember) answered.add(fingerprint);
      log.record(
        { ...access, caller, status: 200 },
        shouldRemember ? `${answer.command} #${fingerprint}` : answer.command,
      );
      return twimlResponse(answer.reply);
    } catch (error) {
      warn(`Cannot answer a message: ${messageOf(error)}`);
      // The status is 200, because with any other Twilio would send the user nothing.
      return refuse(twimlResponse(STORE_FAILURE_REPLY), "unavailable", { caller });
    }
  }

  async function serve(request: Request): Promise<Response> {
    const { method, headers } = request;
    const url = URL.parse(request.url);
    if (!url || (!admission && checkHost(request))) {
      return refuse(textResponse(400, "The bridge does not accept this Host header"), "malformed_payload", {
        method: "*",
        route: "*",
      });
    }
    if (url.pathname === "/healthz" && (method === "GET" || method === "HEAD")) {
      return Response.json({ status: "ok" }, { headers: HEADERS });
    }
    if (url.pathname !== CHAT_WEBHOOK_PATH)
      return refuse(textResponse(404, "Not found"), "not_found", { method: "*", route: "*" });
    if (method !== "POST")
      return refuse(textResponse(405, "Use POST", { allow: "POST" }), "not_found", { method: "*" });

    const form = await readForm(request);
    const query = /\?.*/.exec(request.url)?.[0] ?? "";
    if (admission && !isSigned({ url: admission.url + query, form, headers }, admission)) {
      const advice = "Bad signature. Check SECOPS_BRIDGE_PUBLIC_URL and SECOPS_CHAT_AUTH_TOKEN";
      return refuse(textResponse(403, advice), "unauthenticated");
    }
    return answerSender(form);
  }

  return (request) =>
    serve(request).catch((error) => {
      if (error instanceof ProblemError) {
        // The rest of the body is unread, so the connection cannot carry another request.
        return refuse(textResponse(PROBLEM_STATUS[error.code], error.message, { connection: "close" }), error.code);
      }
      warn(`A request failed: ${messageOf(error)}`);
      return refuse(textResponse(500, "The request failed"), "internal_error");
    });
}
