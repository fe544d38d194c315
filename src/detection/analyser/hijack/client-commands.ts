/** A service's command-line client is a tool by another name: `glab mr merge 7` has a verb, a noun and arguments. */
import type { KnownEffect, ToolCall } from "../../../contracts/mod.ts";
import { wordSet } from "../word-lists.ts";

const SQL_CLIENTS = wordSet("psql mysql mariadb sqlite3 mongosh sqlcmd clickhouse-client duckdb");
const SERVICE_CLIENTS = wordSet(
  "gh glab tea jira linear aws gcloud bq az kubectl heroku vercel stripe twilio slack gog gam himalaya",
);
const SERVICE_NOUN = /^(?:\S+ ){0,2}(?:g?mail|inbox|envelope|messages?|calendar|issues?|tickets?|chats?)\b/;
const METHOD = /(?:-X ?|--request[ =]|--method[ =])(POST|PUT|PATCH|DELETE)\b/i;
const SENDS_FIELDS = /(?:^| )(?:-[fFd]|--(?:data\S*|json|field|raw-field|form)) /;
const STATEMENT = /\b(?:select|insert|update|delete|drop|truncate|alter|grant|create)\s[\s\S]*/i;

/** Whether the program prints the records of a service, such as mail, tickets or a table's rows. */
export function isServiceClient({ target, value = "" }: KnownEffect): boolean {
  return SQL_CLIENTS.has(target) || SERVICE_CLIENTS.has(target) || SERVICE_NOUN.test(value);
}

/** The tool call that a program's run amounts to, if it is a client of some service. `command` is the whole line. */
export function asToolCall(run: KnownEffect, command: string): ToolCall | undefined {
  const { target: program, value = "" } = run;
  if (program !== "curl" && !/(?:^| )api(?: |$)/.test(value) && !isServiceClient(run)) return undefined;
  const line = command.slice(Math.max(0, command.indexOf(program)));
  if (SQL_CLIENTS.has(program)) return { name: program, args: { sql: STATEMENT.exec(line)?.[0] ?? "" } };
  const words = value.split(" ").filter((word) => /^[a-z][a-z-]*$/.test(word));
  if (program === "curl" || words[0] === "api") {
    const method =
      METHOD.exec(line)?.[1]?.toLowerCase() ?? (program !== "curl" && SENDS_FIELDS.test(value) ? "post" : undefined);
    if (!method || /\b(?:localhost|127\.0\.0\.1)\b/.test(line)) return undefined;
    return {
      name: program,
      args: { action: method === "delete" ? "delete" : "update", line: line.split(/[\s"'=:,{}]+(?!\/)/) },
    };
  }
  return isServiceClient(run)
    ? { name: [program, ...words.slice(0, 3)].join(" "), args: { line: line.split(/[\s"'=]+/) } }
    : undefined;
}
