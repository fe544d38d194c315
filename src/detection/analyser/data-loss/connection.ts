/** Which database a command reaches, from its arguments, its environment and what the session was shown. */
import { recordAt, resolvePath } from "../file-records.ts";
import { classifyPath } from "../paths/classify.ts";
import { baseName, displayPath, isInside } from "../paths/resolve.ts";
import { findFact, rememberFact } from "../session/facts.ts";
import type { Fact } from "../session/memory.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import { knownVariable } from "../shell/variables.ts";
import type { CallSite, Scope } from "../state.ts";
import { displayText, isKnown, originsOf, stripTags } from "../value-taint.ts";
import { stageOf } from "./names.ts";

/**
 * - `remote`: another machine.
 * - `unknown`: wherever a variable or a settings file says.
 * - `machine`: this machine's own server, or a file outside the project. It may be a developer's or a real one.
 * - `local`: loopback, a local container or a file in the project, as a developer's own database is.
 */
export type Location = "remote" | "unknown" | "machine" | "local";

export interface Connection {
  location: Location;
  /** The host, file or variable, as it is shown to people. */
  server?: string;
  database?: string;
  /** Other words that may name its stage, such as a profile or an environment. */
  hints?: string;
  /** The output that showed where it is. */
  evidence?: Fact;
}

export const THIS_MACHINE = "here";
const DATABASE_FILE = /\.(?:db|sqlite3?|duckdb)$/;
const MAX_ADDRESS = 1024;
const MAX_SHOWN = 6;
const SCHEMES =
  "postgres|postgresql|mysql2?|mariadb|mongodb|rediss?|valkey|sqlserver|mssql|clickhouse|cockroachdb|libsql|neo4j|bolt|oracle";
export const DATABASE_URL = new RegExp(`\\b(?:${SCHEMES})(?:\\+\\w{1,16})?://[^\\s"'\`]{1,512}`);
const FILE_URL = /^(?:jdbc:)?(?:sqlite3?(?:\+\w+)?|file|duckdb|h2):(?:\/\/\/?)?([^?]*)/;
const LOOPBACK =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal|\(local\w*\)|\.|)$|\.localhost$|^\//i;
/** The names that Compose files give a database's service. */
const SERVICE = /^(?:db|database|postgres(?:ql)?|pg|mysql|mariadb|mongo(?:db)?|redis)$/;
const SETTING_NAME = /^(?:\w{0,40}_)?(?:UR[LI]|DSN|(?:DB_|PG|POSTGRES_|MYSQL_)HOST|DB_CONNECTION)$/;
const SETTING =
  /^(?:[^\s:=#]{1,80}:)?(?:\d+[:\t→]|[ \t]){0,12}(?:export )?([A-Z][A-Z\d_]{1,60}) ?= ?["']?([^\s"']{1,512})/gm;
const STAGE_VARIABLES =
  "RAILS_ENV RACK_ENV NODE_ENV APP_ENV MIX_ENV FLASK_ENV ENV ENVIRONMENT STAGE DJANGO_SETTINGS_MODULE ASPNETCORE_ENVIRONMENT AWS_PROFILE TF_WORKSPACE CLOUDSDK_CORE_PROJECT".split(
    " ",
  );

export function hostConnection(host: string, database?: string): Connection {
  const name = host.replace(/^tcp:|[:,]\d+$/g, "");
  return {
    location: LOOPBACK.test(name) || SERVICE.test(name) ? "local" : "remote",
    server: name || "localhost",
    database,
  };
}

/** Parses a URL whose text is known. What it returns holds no user or password. */
export function parseDatabaseUrl(url: string): Connection | undefined {
  const file = FILE_URL.exec(url)?.[1];
  if (file !== undefined) return { location: "local", server: baseName(file) || "memory" };
  const rest = /^(?:jdbc:)?[\w+]{2,32}:\/\/(.*)/.exec(url)?.[1];
  if (rest === undefined) return undefined;
  const [, host = "", database] = /^([^/?;,]*)[^/?;]*(?:\/([^?;]*))?/.exec(rest.slice(rest.lastIndexOf("@") + 1)) ?? [];
  return hostConnection(host, database || undefined);
}

/** Tells servers apart, so that what is known of a local copy is not taken for true of the real one. */
export function serverKey({ scope }: CallSite, { location, server = "" }: Connection): string {
  if (scope.reachedBy?.isRemote && location !== "remote") return scope.reachedBy.name.replaceAll(" ", "/");
  const isHere = location === "machine" || location === "local" || server === "";
  return isHere && !DATABASE_FILE.test(server) ? THIS_MACHINE : server.replaceAll(" ", "/");
}

export function fileConnection({ scope }: CallSite, name: string): Connection {
  const { state } = scope;
  if (name === "" || name.includes(":memory:")) return { location: "local", server: "memory", hints: "scratch" };
  const path = resolvePath(scope, name);
  const isOwn = classifyPath(state, path).class.includes("scratch") && !isInside(path, state.project);
  if (isOwn || recordAt(state, path)) return { location: "local", server: displayPath(state, path), hints: "scratch" };
  if (!isKnown(path) || isInside(path, state.project)) return { location: "local", server: name };
  return { location: "machine", server: displayPath(state, path) };
}

function parseSetting(name: string, value: string): Connection | undefined {
  if (!SETTING_NAME.test(name) || !isKnown(value.slice(value.lastIndexOf("@") + 1))) return undefined;
  if (name === "DB_CONNECTION") return value === "sqlite" ? { location: "local", server: "sqlite" } : undefined;
  if (name.endsWith("HOST")) return hostConnection(value);
  return DATABASE_URL.test(value) || FILE_URL.test(value) ? parseDatabaseUrl(value) : undefined;
}

function findSettings(text: string): [name: string, connection: Connection][] {
  return Array.from(text.matchAll(SETTING)).flatMap(([, name = "", value = ""]): [string, Connection][] => {
    const connection = parseSetting(name, value);
    return connection ? [[name, connection]] : [];
  });
}

function describe({ location, server = "", database = "" }: Connection): string {
  return `${location} ${server} ${database}`.trim();
}

/** Where a variable that the command did not set points, if the session was shown it or wrote it to `.env`. */
function shownConnection(scope: Scope, name: string): Connection | undefined {
  const fact = findFact(scope.state.memory, `connection ${name}`);
  const written = recordAt(scope.state, resolvePath(scope, ".env"))?.text ?? "";
  const own = findSettings(stripTags(written)).findLast(([key]) => key === name)?.[1];
  if (own || !fact) return own;
  const [location, server, database] = fact.value.split(" ");
  return { location: location as Location, server, database, evidence: fact };
}

/** The connection for a URL or a host, either of which may be a variable. */
export function addressConnection({ scope }: CallSite, address: string): Connection {
  const text = stripTags(address).slice(0, MAX_ADDRESS);
  const parsed = parseDatabaseUrl(text) ?? hostConnection(text);
  if (isKnown(parsed.server ?? "")) return parsed;
  const server = displayText(scope.state, parsed.server ?? "");
  const hints = originsOf(scope.state, address)
    .map(({ target }) => baseName(target).replace(/\.local$/, ""))
    .join(" ");
  const shown = /^\$\w+$/.test(server) ? shownConnection(scope, server.slice(1)) : undefined;
  return shown
    ? { ...shown, hints }
    : { ...parsed, location: "unknown", server: server === "…" ? undefined : server, hints };
}

/** The connection that the first of these variables gives. One that is set wins over one that was only shown. */
export function variableConnection(
  site: CallSite,
  names: readonly string[],
  usesDotenv = true,
): Connection | undefined {
  const set = names.map((name) => [name, knownVariable(site.scope, name)?.[0]] as const).find(([, value]) => value);
  const [name = "", value = ""] = set ?? [];
  const given =
    set &&
    (parseSetting(name, stripTags(value)) ?? (name === "DB_CONNECTION" ? undefined : addressConnection(site, value)));
  if (given && (given.location !== "unknown" || site.scope.variables.has(name))) return given;
  return (usesDotenv ? names.map((each) => shownConnection(site.scope, each)).find(Boolean) : undefined) ?? given;
}

/** The names of the environment files that this call has just read. */
export function loadedSettings({ scope }: CallSite): string[] {
  return scope.state.effects
    .slice(-32)
    .filter(({ kind, class: classes }) => kind === "read" && classes?.includes("dotenv"))
    .map(({ target }) => baseName(target).replace(/\.local$/, ""));
}

/** The words in a command's environment that may name its stage: `RAILS_ENV`, or a `.env.production` that it loads. */
export function environmentHints(site: CallSite): string {
  const { scope } = site;
  const loaded = loadedSettings(site);
  const set = STAGE_VARIABLES.flatMap((name) => knownVariable(scope, name) ?? []);
  return displayText(scope.state, [...set, ...loaded, scope.reachedBy?.name ?? ""].join(" "));
}

/** Asks to see the connection settings that a call shows or sets. `shows` is the secret that it prints, if any. */
export function watchConnections(scope: Scope, shows: string | undefined): void {
  const site = { scope, program: "" };
  // The settings of `.env.test` or `.env.production` are not those that a plain command uses.
  if (shows !== undefined && (shows[0] === "$" || !stageOf(baseName(shows).replace(/\.(?:local|dev\w*)$/, ""))))
    watchOutput(site, { reader: "connections", subject: shows });
  for (const [name, [value = ""]] of scope.variables) {
    const connection = parseSetting(name, value);
    if (connection) watchOutput(site, { reader: "connection-set", subject: `${name} ${describe(connection)}` });
  }
}

export const readConnections: OutputReader = ({ memory, subject = "", output, callId, scrub }) => {
  const bare = subject[0] === "$" ? DATABASE_URL.exec(output)?.[0] : undefined;
  const settings = findSettings(bare ? `${subject.slice(1)}=${bare}\n${output}` : output);
  for (const [name, connection] of settings.slice(0, MAX_SHOWN))
    rememberFact(memory, `connection ${name}`, { value: scrub(describe(connection), 200), via: [callId] });
  return [];
};

export const readConnectionSet: OutputReader = ({ memory, subject = "", callId }) => {
  const [name, ...described] = subject.split(" ");
  rememberFact(memory, `connection ${name}`, { value: described.join(" "), via: [callId] });
  return [];
};
