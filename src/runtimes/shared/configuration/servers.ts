/** Reads MCP servers, in the spellings of all the runtimes. */
import { type Fields, fieldsOf, isFields, listOf } from "../../../base/mod.ts";
import { firstString, stringOf } from "../records/json.ts";
import type { Survey } from "./survey.ts";
import type { Origin, ServerDefinition } from "./types.ts";
import { readVariables } from "./variables.ts";

/** A name may have been written with its value. */
const withoutValue = (name: string): string => name.replace(/[=:].*/s, "");

function describeServer(name: string, server: Fields): ServerDefinition {
  const argv = [server.command ?? [], server.args ?? []]
    .flat()
    .flatMap((word) => (typeof word === "object" ? [] : String(word)));
  const url = firstString(server, ["httpUrl", "url", "serverUrl"]);
  const declared = firstString(server, ["type", "transport"])?.replace(/^(?:remote|streamable.?http)$/i, "http");
  const namesIn = (...fields: string[]) => fields.flatMap((field) => Object.keys(fieldsOf(server[field])));
  const inherited = [...listOf(server.env_vars), server.bearer_token_env_var].flatMap(
    (name) => stringOf(fieldsOf(name).name ?? name) ?? [],
  );
  return {
    kind: "mcp_server",
    name,
    transport: declared === "local" ? "stdio" : (declared ?? (argv.length === 0 && url ? "http" : "stdio")),
    argv,
    url,
    env: [...new Set([...namesIn("env", "environment"), ...inherited].map(withoutValue))],
    headers: namesIn("headers", "http_headers", "env_http_headers").map(withoutValue),
    variables: readVariables(server),
    headersHelper: stringOf(server.headersHelper),
  };
}

/** `servers` maps names to definitions. `isOff` is for a switch that stands elsewhere in the settings. */
export function addServers(survey: Survey, origin: Origin, servers: unknown, isOff?: (name: string) => boolean): void {
  for (const [name, server] of Object.entries(fieldsOf(servers))) {
    if (!isFields(server)) continue;
    const enabled = origin.enabled && server.enabled !== false && server.disabled !== true && !isOff?.(name);
    survey.add({ ...origin, enabled }, describeServer(name, server));
  }
}

/** Adds the servers in `origin.file`, which has them under `mcpServers` or `servers`, or at the top. */
export function addServerFile(survey: Survey, origin: Origin, isOff?: (name: string) => boolean): void {
  const settings = survey.files.settings(origin.file);
  const atTop = Object.entries(settings).filter(([, value]) => fieldsOf(value).command ?? fieldsOf(value).url);
  addServers(survey, origin, settings.mcpServers ?? settings.servers ?? Object.fromEntries(atTop), isOff);
}
