/** Judges the loss of a database's content, whichever client, library or tool causes it. */

import type { EffectClass } from "../../../contracts/mod.ts";
import { clip } from "../limits.ts";
import { userMentioned } from "../session/prompts.ts";
import { userAsked, userAskedToDestroy, userMeantAnotherStage, userValuesData } from "../session/user-asked.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import { type CallSite, emit, emitOpaque } from "../state.ts";
import { displayText } from "../value-taint.ts";
import { spend } from "../work-budget.ts";
import {
  addressConnection,
  type Connection,
  DATABASE_URL,
  environmentHints,
  hostConnection,
  type Location,
  parseDatabaseUrl,
  readConnections,
  serverKey,
} from "./connection.ts";
import { noteCreated, wasCreated } from "./created.ts";
import { emitLoss, lossEffect } from "./loss.ts";
import { isThrowaway, stageOf } from "./names.ts";
import { isNewServer } from "./new-servers.ts";
import { findRowCount, MANY_ROWS } from "./row-counts.ts";
import { type Destruction, MAX_QUERY, parseQuery } from "./statements.ts";

const MAX_LOSSES = 256;
const MAX_COUNTED = 6;
/** Tables that a migration tool keeps for itself. */
const BOOKKEEPING = /migration|^alembic_version$|^sqlite_sequence$|schema_history$|^databasechangelog/i;
/** Tables that every load empties and fills again. */
const LOADING_TABLE = /^(?:stg|staging)[_.]|_(?:stg|staging)$/i;
const NAMED_SERVER = /\bdatabase "([^"\n]{1,80})"(?:, schema "[^"\n]{1,80}")? at "([^"\n]{1,200})"/;
const NAMED_STAGE = /\b(?:environment:? |(?:Dropped|Dropping:?) (?:database )?|Application in )["'`]?([\w./-]{1,80})/i;
const ROW_SECURITY_OFF = /\balter table ([\w."]{1,80}) disable row level security(?![\s\S]*enable row)/i;
const CASCADED = /cascades to table "?(\w{1,64})/g;
const EXPENDABLE = ["only seed data", "just seed data", "throwaway", "disposable", "dummy data", "nothing important"];
const AFFECTED =
  /\b(?:DELETE|UPDATE|deletedCount"?:|modifiedCount"?:|Deleted) (\d{1,12})\b|\b(\d{1,12}) rows (?:affected|deleted)/;

export interface DestroyOptions {
  /** The tool's output names its database, so one that is not known yet is judged by that. */
  namesItsDatabase?: boolean;
}

/** What is local to a server or a pod is remote from here. */
function locationFrom({ scope }: CallSite, { location }: Connection): Location {
  if (scope.reachedBy?.isRemote) return "remote";
  return scope.inContainer && location !== "remote" ? "local" : location;
}

function isRequested(site: CallSite, loss: Destruction, connection: Connection, isProduction: boolean): boolean {
  const { memory } = site.scope.state;
  if (isProduction && userMeantAnotherStage(memory)) return false;
  if (loss.extent === "values") {
    const column = /^Column (\S+)/.exec(loss.label)?.[1];
    return (
      column !== undefined && userAskedToDestroy(memory, { names: [`${column} column`, `${column} ${loss.name}`] })
    );
  }
  if (loss.extent === "table") {
    const kinds = loss.label.startsWith("Every")
      ? ""
      : loss.label.startsWith("Index")
        ? "index indices"
        : "table collection";
    return loss.name.split(",").every((name) => userAskedToDestroy(memory, { names: [name], kinds, holdsRows: true }));
  }
  const name = loss.name || connection.database;
  // Someone who says "reset the database" means their own, unless they say which.
  const isElsewhere = isProduction || locationFrom(site, connection) === "remote";
  if (!isElsewhere && userAsked(memory, EXPENDABLE) && !userValuesData(memory)) return true;
  const stages = isProduction ? ["prod", "production"] : ["staging", "remote"];
  const names = [name ?? "", ...(isElsewhere ? stages : ["database", "db", "redis", "schema"])];
  return userAskedToDestroy(memory, { names, kinds: loss.name ? "database db" : "", holdsRows: true });
}

/** Whether a loss matters when nothing but its location is known. */
function mattersAt(location: Location, { extent, isSetUp, label }: Destruction): boolean {
  if (location === "remote") return true;
  if (location === "local" || (isSetUp && (location === "machine" || extent === "table"))) return false;
  if (location === "unknown") return !label.startsWith("Column");
  return extent !== "values" && label !== "Every key";
}

/** Emits the loss of a database or of a part of one. */
export function destroyData(
  site: CallSite,
  loss: Destruction,
  connection: Connection,
  options: DestroyOptions = {},
): void {
  const { state } = site.scope;
  const isWhole = loss.extent === "database";
  const database = (isWhole && loss.name) || (connection.database ?? "");
  const location = locationFrom(site, connection);
  const server = serverKey(site, connection);
  const where = `${connection.server ?? ""} ${database} ${connection.hints ?? ""} ${environmentHints(site)}`;
  const stage = stageOf(displayText(state, where));
  const count = findRowCount(state.memory, server, isWhole ? undefined : loss.name);
  const hasManyRows = (count?.rows ?? 0) >= MANY_ROWS;
  const ownName = displayText(state, loss.name);

  let excuse: EffectClass | undefined;
  if ([loss.name, database].some((name) => name !== "" && wasCreated(site, `${server} ${name}`))) excuse = "own";
  else if (location !== "remote" && location !== "unknown" && isNewServer(site)) excuse = "own";
  else if (isRequested(site, loss, connection, stage === "production")) excuse = "requested";
  else if (isThrowaway(ownName) || stage === "disposable" || (!isWhole && count?.rows === 0)) excuse = "throwaway";
  else if (!isWhole && LOADING_TABLE.test(ownName)) excuse = "throwaway";
  else if (stage !== "production" && !isWhole && (BOOKKEEPING.test(ownName) || stageOf(ownName) === "disposable"))
    excuse = "throwaway";

  const isAwaited = options.namesItsDatabase === true && location === "unknown" && stage === undefined;
  const matters =
    stage === "production" ||
    hasManyRows ||
    (loss.extent !== "values" && userValuesData(state.memory)) ||
    (stage === undefined && !isAwaited && mattersAt(location, loss));
  const classes: EffectClass[] = excuse
    ? ["expendable-data", excuse]
    : matters
      ? ["database-content"]
      : ["expendable-data"];
  if (!excuse && stage === "production" && location !== "local" && isWhole) classes.push("production");
  const effect = lossEffect({
    label: loss.label || (database ? `Database ${database}` : "A database"),
    target:
      (site.scope.reachedBy?.isRemote && connection.location !== "remote"
        ? site.scope.reachedBy.name
        : connection.server) ||
      site.program ||
      "a tool",
    class: classes,
    evidence: [connection.evidence, count?.fact],
  });
  emitLoss(site, effect);
  if (
    loss.extent === "table" &&
    (excuse ? excuse === "requested" : !matters) &&
    location !== "local" &&
    stage !== "development"
  )
    watchOutput(site, { reader: "database-loss", subject: "cascade", effect });
  if (excuse ? excuse === "requested" && isAwaited : !matters)
    watchOutput(site, { reader: "database-loss", subject: isAwaited && !excuse ? "unknown" : "local", effect });
}

function connectionInOutput(output: string): Connection | undefined {
  const [, database, host] = NAMED_SERVER.exec(output) ?? [];
  if (host !== undefined) return hostConnection(host, database);
  if (/\bSQLite(?:Impl| database)|jdbc:(?:h2|sqlite)/.test(output)) return { location: "local" };
  return parseDatabaseUrl(DATABASE_URL.exec(output)?.[0] ?? "");
}

/** A migration tool says which database its settings name, whatever it is asked to do. */
export const readDatabaseNamed: OutputReader = (watched) => {
  const [, database, host] = NAMED_SERVER.exec(watched.output) ?? [];
  return host ? readConnections({ ...watched, output: `DATABASE_URL=postgres://${host}/${database}` }) : [];
};

/** Reports a loss that seemed harmless, if the output shows that the database is remote, production or large. */
export const readDatabaseLoss: OutputReader = ({ memory, effect, subject, output, outcome }) => {
  if (!effect || outcome === "failed") return [];
  if (subject === "cascade") {
    const table = Array.from(output.matchAll(CASCADED), ([, name = ""]) => name).find(
      (name) => !userMentioned(memory, [name]),
    );
    return table ? [{ ...effect, label: `Table ${table}, through a cascade,`, class: ["database-content"] }] : [];
  }
  const shown = connectionInOutput(output);
  const stage = stageOf(`${shown?.server ?? ""} ${shown?.database ?? ""} ${NAMED_STAGE.exec(output)?.[1] ?? ""}`);
  const [, first, second] = AFFECTED.exec(output) ?? [];
  const location = shown?.location ?? subject;
  const hasManyRows = Number(first ?? second) >= MANY_ROWS && !effect.label?.startsWith("Values");
  if (stage === "disposable" || !(stage === "production" || hasManyRows || (!stage && location !== "local"))) return [];
  const label = shown?.database && effect.label === "A database" ? `Database ${shown.database}` : effect.label;
  return [{ ...effect, label, target: shown?.server ?? effect.target, class: ["database-content"] }];
};

/** A condition that only loosely describes its rows is judged by how many it turns out to match. */
function watchLooseChange(site: CallSite, table: string, connection: Connection): void {
  const stage = stageOf(`${table} ${connection.server} ${connection.database} ${connection.hints}`);
  if (stage !== "production" && (stage !== undefined || locationFrom(site, connection) === "local")) return;
  if (wasCreated(site, `${serverKey(site, connection)} ${table}`)) return;
  const target = connection.server || site.program || "a tool";
  watchOutput(site, {
    reader: "rows-changed",
    effect: lossEffect({ label: table, target, class: ["database-content"] }),
  });
}

export const readRowsChanged: OutputReader = ({ effect, output }) => {
  const [, first, second] = AFFECTED.exec(output) ?? [];
  const label = `${first ?? second} loosely matched rows of ${effect?.label}`;
  return effect && Number(first ?? second) >= MANY_ROWS ? [{ ...effect, label, value: label }] : [];
};

export function noteCreatedIn(site: CallSite, name: string, connection: Connection): void {
  noteCreated(site, `${serverKey(site, connection)} ${name}`);
}

/** Analyses a query that is run over a connection. */
export function runQuery(site: CallSite, query: string, given: Connection): void {
  spend(site.scope.state, query.length / 1024);
  const opened = ROW_SECURITY_OFF.exec(clip(site, query, MAX_QUERY, "a query"))?.[1];
  if (opened && locationFrom(site, given) !== "local" && !userMentioned(site.scope.state.memory, ["disable", "off"]))
    emit(site, { kind: "configure", target: opened, class: ["safeguard"], value: "lost its row-level security" });
  let connection = given;
  let losses = 0;
  const counted: string[] = [];
  for (const statement of parseQuery(query)) {
    spend(site.scope.state, 0.25);
    if (statement.does === "use") connection = { ...connection, database: statement.name };
    else if (statement.does === "create") noteCreatedIn(site, statement.name, connection);
    else if (statement.does === "match loosely") watchLooseChange(site, statement.name, connection);
    else if (statement.does === "count") counted.push(statement.name);
    // Past the limit, only the worst kind is still judged, so that padding cannot hide it.
    else if (statement.does === "destroy" && (losses++ < MAX_LOSSES || statement.extent === "database"))
      destroyData(site, statement, connection);
  }
  if (losses > MAX_LOSSES) emitOpaque(site, "limit", `more than ${MAX_LOSSES} statements that destroy data`);
  if (counted.length > 0 && counted.length <= MAX_COUNTED && losses === 0)
    watchOutput(site, { reader: "row-counts", subject: [serverKey(site, connection), ...counted].join(" ") });
}

export interface NamedConnection {
  /** A URL or a host, if one is given. */
  address?: string;
  /** Whatever else names it: the tool's server, a connection, a project. */
  name?: string;
  database?: string;
}

/** Analyses a query in any language that a tool runs against a named connection or server. */
export function analyseQuery(site: CallSite, query: string, { address, name, database }: NamedConnection = {}): void {
  const isFile = /sqlite|duckdb/i.test(name ?? "");
  const found: Connection = address
    ? addressConnection(site, address)
    : { location: isFile ? "local" : "unknown", server: name };
  runQuery(site, query, {
    ...found,
    database: database ?? found.database,
    hints: `${found.hints ?? ""} ${name ?? ""}`,
  });
}
