/** Stand-ins on one loopback port for all that secops talks to: a registry, a feed, a model, a SIEM and a webhook. */
import { daysAgo, knownExploited } from "./samples.ts";

export const MALICIOUS_VERSION = "pkgver:npm:@example/tint@5.6.1";

export interface Services extends AsyncDisposable {
  url: string;
  /** The JSON bodies that were posted, by the first segment of the path. */
  received: Map<string, unknown[]>;
}

/** Every package's latest release has a new publisher and a new install script. */
function packument(name: string): object {
  const [old, latest] = name === "@example/tint" ? ["5.6.0", "5.6.1"] : ["0.9.2", "0.9.3"];
  const dist = (version: string): object => ({ shasum: Bun.CryptoHasher.hash("sha1", name + version, "hex") });
  return {
    time: { [old]: daysAgo(140), [latest]: daysAgo(name === "@example/tint" ? 1 : 2) },
    versions: {
      [old]: { _npmUser: { name: "maintainer" }, dist: dist(old) },
      [latest]: { _npmUser: { name: "new-account" }, dist: dist(latest), scripts: { postinstall: "node setup.js" } },
    },
  };
}

function modelResponse(): object {
  const claim = (text: string, citation = MALICIOUS_VERSION): object => ({ text, citations: [citation] });
  const content = JSON.stringify({
    facts: [claim("An agent installed it."), claim("It reached the mail server.", "asset:svc:mail")],
    inferences: [claim("Its script has probably run.")],
    contradictions: [claim("Two sources disagree.")],
    missing_evidence: ["Network logs."],
    limitations: ["This answer is scripted."],
    evidence_references: [MALICIOUS_VERSION],
    confidence: 0.7,
  });
  return { choices: [{ message: { content } }] };
}

export function startServices(): Services {
  const received = new Map<string, unknown[]>();
  async function answer(request: Request): Promise<Response> {
    const [, service = "", ...rest] = decodeURIComponent(new URL(request.url).pathname).split("/");
    if (request.method === "POST") received.getOrInsert(service, []).push(await request.json());
    if (service === "npm") return Response.json(packument(rest.join("/")));
    if (service === "kev") return Response.json(knownExploited());
    if (service === "model") return Response.json(modelResponse());
    if (["siem", "notify", "disclosure"].includes(service)) return Response.json({ text: "Success", code: 0 });
    if (service === "rejecting") return Response.json({ text: "Invalid data format", code: 6 }, { status: 400 });
    return new Response("Refused", { status: 403 });
  }
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: answer });
  return { url: server.url.origin, received, [Symbol.asyncDispose]: () => server.stop(true) };
}
