import type { Store } from "../../../db/mod.ts";
import type { AccessLog } from "../../audit/access-log/mod.ts";
import { type Caller, createRateLimiter, hostScreen } from "../../base/http/mod.ts";
import { messageOf, PROBLEM_STATUS, type ProblemCode, ProblemError } from "../../base/mod.ts";
import { type Admission, NO_SENDERS, ROUTE } from "../../base/settings/mod.ts";
import { answerMessage } from "./answer.ts";
import { readForm } from "./form.ts";
import { maskSender } from "./mask-sender.ts";
import { loadAnswered, markOf } from "./replays.ts";
import { twiml } from "./reply.ts";
import { isSigned } from "./signature.ts";

const MESSAGES_A_MINUTE = 120;
const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };
const FAILED = "secops could not read its store, so nothing was checked. See the bridge's log.";

interface WebhookOptions {
  /** Undefined admits every request that is addressed to loopback. */
  admission: Admission | undefined;
  log: AccessLog;
  warn(message: string): void;
}

function callerNamed(actor: string): Caller {
  return { role: "read", label: undefined, actor };
}

function plain(status: number, text: string, headers: Record<string, string> = {}): Response {
  const type = { "content-type": "text/plain; charset=utf-8" };
  return new Response(`${text}\n`, { status, headers: { ...HEADERS, ...type, ...headers } });
}

function reply(text?: string): Response {
  return new Response(twiml(text), { headers: { ...HEADERS, "content-type": "text/xml; charset=utf-8" } });
}

/** The bridge's request handler. */
export function createWebhook(
  store: Store,
  { admission, log, warn }: WebhookOptions,
): (request: Request) => Promise<Response> {
  const callers = new Map([...(admission?.senders ?? [])].map((sender) => [sender, callerNamed(maskSender(sender))]));
  // Each sender has a limit of their own and all others share one, so that no stranger or replay can use up a user's.
  const others = callerNamed(admission ? "whatsapp:unknown" : "unsigned");
  const secondsToWait = createRateLimiter(MESSAGES_A_MINUTE, Date.now);
  const answered = loadAnswered(store);
  const screen = hostScreen([]);
  const access = { method: "POST", route: ROUTE, caller: undefined, code: undefined };

  function refuse(
    response: Response,
    code: ProblemCode,
    more: { caller?: Caller; method?: string; route?: string } = {},
  ): Response {
    log.tally({ ...access, status: response.status, code, ...more });
    return response;
  }

  function serveSender(form: URLSearchParams): Response {
    const [sender = "", ...extra] = new Set(form.getAll("From"));
    const caller = (extra.length === 0 && callers.get(sender)) || others;
    const mark = markOf(form);
    const isReplay = admission && answered.has(mark);
    const wait = secondsToWait(isReplay ? others : caller);
    if (wait > 0) {
      return refuse(plain(429, "Too many messages", { "retry-after": String(wait) }), "rate_limited", { caller });
    }
    if (admission && caller === others) {
      log.record({ ...access, status: 403, code: "wrong_token" }, `sender ${maskSender(sender)}`);
      return plain(403, callers.size === 0 ? NO_SENDERS : "This sender is not in SECOPS_CHAT_ALLOWED_SENDERS");
    }
    if (isReplay) {
      log.record({ ...access, caller, status: 200 }, "replay, not answered");
      return reply();
    }
    try {
      const answer = answerMessage(store, form.get("Body") ?? "");
      const remembered = admission && form.has("MessageSid");
      if (remembered) answered.add(mark);
      log.record({ ...access, caller, status: 200 }, remembered ? `${answer.command} #${mark}` : answer.command);
      return reply(answer.reply);
    } catch (error) {
      warn(`Cannot answer a message: ${messageOf(error)}`);
      // After any other status the sender would hear nothing at all.
      return refuse(reply(FAILED), "unavailable", { caller });
    }
  }

  async function serve(request: Request): Promise<Response> {
    const { method, headers } = request;
    const url = URL.parse(request.url);
    if (!url || (!admission && screen(request))) {
      return refuse(plain(400, "The bridge does not answer to that Host"), "malformed_payload", {
        method: "*",
        route: "*",
      });
    }
    if (url.pathname === "/healthz" && (method === "GET" || method === "HEAD")) {
      return Response.json({ status: "ok" }, { headers: HEADERS });
    }
    if (url.pathname !== ROUTE) return refuse(plain(404, "Not found"), "not_found", { method: "*", route: "*" });
    if (method !== "POST") return refuse(plain(405, "Use POST", { allow: "POST" }), "not_found", { method: "*" });

    const form = await readForm(request);
    const query = /\?.*/.exec(request.url)?.[0] ?? "";
    if (admission && !isSigned({ url: admission.url + query, form, headers }, admission)) {
      const advice = "Bad signature. Check SECOPS_BRIDGE_PUBLIC_URL and SECOPS_CHAT_AUTH_TOKEN";
      return refuse(plain(403, advice), "unauthenticated");
    }
    return serveSender(form);
  }

  return (request) =>
    serve(request).catch((error) => {
      if (error instanceof ProblemError) {
        // The rest of the body is unread, so the connection cannot carry another request.
        return refuse(plain(PROBLEM_STATUS[error.code], error.message, { connection: "close" }), error.code);
      }
      warn(`A request failed: ${messageOf(error)}`);
      return refuse(plain(500, "The request failed"), "internal_error");
    });
}
