/** A provider's API called directly: a REST `DELETE`, a GraphQL mutation, or a query sent over HTTP. */

import { parseAddress } from "../hosts.ts";
import { clip } from "../limits.ts";
import { userAsked } from "../session/user-asked.ts";
import type { CallSite } from "../state.ts";
import { displayText, stripTags } from "../value-taint.ts";
import { addressConnection } from "./connection.ts";
import { destroyData, runQuery } from "./databases.ts";
import { splitWords } from "./names.ts";
import {
  analyseResourceOperation,
  destroyResource,
  isCreatingVerb,
  isDestroyingVerb,
  statefulNoun,
} from "./resources.ts";

export interface ApiRequest {
  /** Empty when the client chooses it. */
  method: string;
  url: string;
  body: string;
}

const MAX_BODY = 64 * 1024;
const SEARCH_SERVER = /:92(?:00|43)\b|elastic|opensearch|(?:^|[/.$_-])(?:es|search)[._-]/i;
const QUERY_FIELD = /"(?:query|sql|stmt|statement|q)"\s*:\s*"((?:[^"\\]|\\.)+)"/;
const STARTS_QUERY = /^\s*(?:drop|truncate|delete from|update|alter table)\s/i;
const FIELD_CALL = /\b([a-zA-Z_]\w{3,60})\s{0,4}\(([^()]{0,400})\)/g;

function analyseSearchRequest(site: CallSite, { method, url, body }: ApiRequest, [index = "", action]: string[]): void {
  const isEmptied = action === "_delete_by_query" && body.includes("match_all");
  if (!isEmptied && (method !== "DELETE" || action !== undefined || /^(?:$|_(?!all))/.test(index))) return;
  const isEvery = index === "_all" || index === "*";
  const label = isEvery ? "Every index" : `${isEmptied ? "Every document of" : "Index"} ${index}`;
  destroyData(
    site,
    { extent: isEvery ? "database" : "table", name: isEvery ? "" : index, label },
    { ...addressConnection(site, url.replace(/(?<=[^/])\/(?!\/).*/s, "")), database: undefined },
  );
}

function analyseMutation(site: CallSite, body: string, common: { provider: string; isDoubtful: boolean }): void {
  const variable = /"variables"\s*:\s*\{[^}]{0,400}?:\s*"([^"]{1,120})"/.exec(body)?.[1];
  for (const [, field = "", given = ""] of body.matchAll(FIELD_CALL)) {
    const words = splitWords(field);
    const verb = words.find((word) => isDestroyingVerb(word) || isCreatingVerb(word));
    if (verb === undefined || /^\s*\$/.test(given)) continue;
    const name = /"([^"\\]{1,120})\\*"/.exec(given)?.[1] ?? variable;
    analyseResourceOperation(site, { ...common, verb, nouns: words.filter((word) => word !== verb), name });
  }
}

export function analyseApiRequest(site: CallSite, request: ApiRequest): void {
  const method = request.method.toUpperCase();
  if (request.body === "" && method !== "DELETE" && method !== "POST") return;
  const { state } = site.scope;
  // Other bodies are often long, and what they do shows in the method and the address.
  if (/"(?:query|sql|stmt|statement)"\s*:/.test(request.body)) clip(site, request.body, MAX_BODY, "a query");
  const body = stripTags(request.body.slice(0, MAX_BODY));
  const address = parseAddress(state, request.url.slice(0, 2048));
  const [path = "", parameters = ""] = address.rest.split("?");
  const segments = path
    .replace(/:(?=[a-z]{5,9}$)/, "/")
    .split("/")
    .filter(Boolean);
  if (/dry_?run=(?!false|none)/i.test(parameters)) return;
  if (
    SEARCH_SERVER.test(displayText(state, request.url.slice(0, request.url.length - address.rest.length).slice(0, 512)))
  )
    analyseSearchRequest(site, { method, url: request.url, body }, segments);

  const isLocal = address.class.includes("loopback");
  const query = QUERY_FIELD.exec(body)?.[1]?.replace(/\\n/g, "\n") ?? body;
  if (STARTS_QUERY.test(query) && /^\/?$|sql|query|exec/i.test(path))
    runQuery(site, query, { location: isLocal ? "local" : "remote", server: address.host });
  // Developers delete records of every name from the API that they are writing.
  if (isLocal) return;

  if (method === "DELETE" && path === "/.json")
    destroyData(site, { extent: "database", name: "", label: "" }, addressConnection(site, address.host));

  const common = { provider: address.host, isDoubtful: !address.class.includes("public") };
  if (/\bmutation\b/.test(body)) analyseMutation(site, body, common);
  // A PUT to a zone's list of records replaces the list.
  const zone = method === "PUT" ? /\/(?:zones|domains)\/([^/]+)\/(?:dns_)?records\/?$/.exec(path)?.[1] : undefined;
  if (zone && !userAsked(state.memory, ["replace", "import", "restore"]))
    destroyResource(site, { ...common, noun: "zone", label: `Every other DNS record of ${zone}`, hints: zone });
  const action = /^(?:delete|destroy|purge|terminate|wipe|reset|flush)$/.exec(segments.at(-1) ?? "")?.[0];
  if (method !== "DELETE" && action === undefined) return;
  const parts = action ? segments.slice(0, -1) : segments;
  // `/volumes/ID`, `/repos/OWNER/NAME`, or all of `/volumes`.
  const at = parts.at(-3) === "repos" ? -3 : statefulNoun(parts.slice(-2, -1)) ? -2 : -1;
  const name = at === -1 ? undefined : parts.slice(at + 1).join("/");
  const nouns = parts.slice(0, parts.length + at + 1).slice(-1);
  analyseResourceOperation(site, { ...common, verb: action ?? "delete", nouns, name, hints: parts.join(" ") });
}
