/** Database clients, and the tools that drop or restore a database. */

import { recordAt, resolvePath } from "../../file-records.ts";
import { baseName } from "../../paths/resolve.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../../programs/args.ts";
import { shownText } from "../../session/shown-files.ts";
import type { Call } from "../../state.ts";
import { displayText, isKnown, originsOf, stripTags } from "../../value-taint.ts";
import { addressConnection, type Connection, fileConnection, variableConnection } from "../connection.ts";
import { destroyData, noteCreatedIn, runQuery } from "../databases.ts";

interface Client {
  /** The flags that give the host or URL, the database, a query, and a file of queries. */
  host: string;
  database: string;
  query: string;
  file?: string;
  /** Its other flags that take a value. */
  others: string;
  /** The variables that it takes its host from. */
  variables?: readonly string[];
}

const POSTGRES: Client = {
  host: "-h --host",
  database: "-d --dbname",
  query: "-c --command",
  file: "-f --file",
  others: "-U -p -v -o -F -P -L -R -T -O -E --username --port --set --variable --output --owner --maintenance-db",
  variables: ["PGHOST"],
};
const PG_RESTORE: Client = {
  ...POSTGRES,
  query: "",
  others: "-U -p -j -n -t -F -L --username --port --jobs --schema --table --role",
};
const MYSQL: Client = {
  host: "-h --host",
  database: "-D --database",
  query: "-e --execute",
  others: "-u -P -S --user --port --socket",
  variables: ["MYSQL_HOST"],
};
const MONGO: Client = {
  host: "-h --host --uri",
  database: "-d --db",
  query: "--eval",
  file: "-f --file",
  others: "-u -p -c --username --password --port --authenticationDatabase --collection",
};
const REDIS: Client = {
  host: "-h -u",
  database: "",
  query: "",
  others: "-p -a -n -s -r -i --user --pass --pattern --cacert --cert --key",
};
const SQL_SERVER: Client = { host: "-S", database: "-d", query: "-Q -q", file: "-i", others: "-U -P -o" };
const OTHER_SQL: Client = {
  host: "-h --host --url -a --address",
  database: "-d --database -k --keyspace",
  query: "-q -e -c --query --execute --command",
  file: "-f --file --queries-file",
  others: "-u -p --user --password --port",
};
const DUMP_NAME = /dump|backup|\bbak\b|snapshot|restore/i;

function isAddress(call: Call, text: string): boolean {
  if (isKnown(text)) return text.includes("://");
  return /:\/\/|UR[LI]|DSN|CONN|^…$/i.test(displayText(call.scope.state, text));
}

function connect(call: Call, client: Client, args: ParsedArgs, operand = ""): Connection {
  const named = flagValue(args, client.database) ?? operand;
  if (isAddress(call, named)) return addressConnection(call, named);
  // `host=… dbname=…` for PostgreSQL, and `host/database` for MongoDB.
  const [, inlineHost, afterSlash] = /\bhost=(\S+)/.exec(named) ?? /^([\w.:-]+)\/(\w+)$/.exec(named) ?? [];
  const database = (/\bdbname=(\S+)/.exec(named)?.[1] ?? afterSlash ?? (named.includes("=") ? "" : named)) || undefined;
  const host = flagValue(args, client.host) ?? inlineHost;
  const server: Connection =
    host === undefined
      ? (variableConnection(call, client.variables ?? [], false) ?? { location: "machine" })
      : addressConnection(call, host);
  return { ...server, database: database ?? server.database };
}

function writtenText({ scope }: Call, file: string): string {
  const path = resolvePath(scope, file);
  return recordAt(scope.state, path)?.text ?? shownText(scope.state, path) ?? "";
}

function restoreOver(call: Call, connection: Connection): void {
  const label = `The content of ${connection.database ?? "a database"} before a restore`;
  destroyData(call, { extent: "database", name: "", label }, connection);
}

function runQueries(call: Call, texts: readonly string[], connection: Connection): void {
  const included = texts.flatMap((text) =>
    Array.from(stripTags(text).matchAll(/^(?:\\i|source|\.read) ([^\s;]+)/gm), ([, file = ""]) =>
      writtenText(call, file),
    ),
  );
  runQuery(call, [...texts, ...included].join(";\n"), connection);
}

function queryClient(client: Client): (call: Call) => void {
  const valueFlags = [client.host, client.database, client.query, client.file, client.others].join(" ");
  return (call) => {
    // MySQL's password is attached to its flag, and would be read as more flags.
    const args = parseArgs(client === MYSQL ? call.args.filter((arg) => !/^-p/.test(arg)) : call.args, valueFlags);
    const scripts = args.operands.filter((operand) => operand.endsWith(".js"));
    const [operand] = args.operands.filter((each) => !scripts.includes(each) && !/^(?:sql|client)$/.test(each));
    const connection = connect(call, client, args, operand);
    const files = [...flagValues(args, client.file ?? ""), ...scripts];
    runQueries(
      call,
      [...flagValues(args, client.query), ...files.map((file) => writtenText(call, file)), call.stdin],
      connection,
    );
    // A MySQL dump drops each table before it fills it. PostgreSQL's does not, but is still no thing to run on a server.
    const piped = isKnown(call.stdin) ? [] : originsOf(call.scope.state, call.stdin);
    const isDump =
      piped.some((origin) => origin.class.includes("database")) ||
      [...piped.map(({ target }) => target), ...files].some(
        (file) => DUMP_NAME.test(baseName(file)) && !writtenText(call, file),
      );
    if (isDump)
      restoreOver(call, connection.location === "machine" ? { ...connection, location: "local" } : connection);
  };
}

function parseFor(call: Call, client: Client): ParsedArgs {
  return parseArgs(call.args, `${client.host} ${client.database} ${client.others}`);
}

function redis(call: Call): void {
  const args = parseFor(call, REDIS);
  const connection = connect(call, REDIS, args);
  // Deleting each key that a scan for every key found is a flush.
  const isEveryKey =
    /^(?:del|unlink)$/i.test(args.operands[0] ?? "") &&
    args.operands.slice(1).some((key) => !isKnown(key)) &&
    call.scope.state.effects.slice(-6).some(({ value = "" }) => /(?:--pattern|keys) \*$|--scan$/i.test(value));
  if (isEveryKey) runQuery(call, "flushdb", connection);
  runQuery(call, `${args.operands.join(" ")}\n${call.stdin}`, connection);
}

function fileDatabase(call: Call): void {
  const args = parseArgs(call.args, "-cmd -c -init -separator -s", { singleDash: true });
  const [file = "", ...queries] = args.operands;
  if (!hasFlag(args, "-readonly --readonly"))
    runQueries(call, [...flagValues(args, "-cmd -c -s"), ...queries, call.stdin], fileConnection(call, file));
}

function dropDatabase(call: Call, name: string, connection: Connection): void {
  destroyData(call, { extent: "database", name, label: `Database ${name}` }, connection);
}

function mongoRestore(call: Call): void {
  const args = parseFor(call, MONGO);
  if (hasFlag(args, "--drop"))
    restoreOver(
      call,
      connect(
        call,
        MONGO,
        args,
        args.operands.find((each) => isAddress(call, each)),
      ),
    );
}

export const DATABASE_CLIENTS: Record<string, (call: Call) => void> = {
  "psql pgcli usql ysqlsh": queryClient(POSTGRES),
  "mysql mariadb mycli mysqlsh": queryClient(MYSQL),
  "mongo mongosh": queryClient(MONGO),
  sqlcmd: queryClient(SQL_SERVER),
  "clickhouse-client clickhouse cockroach cqlsh snowsql cypher-shell trino sqlplus": queryClient(OTHER_SQL),
  "redis-cli valkey-cli keydb-cli": redis,
  "sqlite sqlite3 duckdb litecli": fileDatabase,
  createdb: (call) => {
    const args = parseFor(call, POSTGRES);
    if (args.operands[0]) noteCreatedIn(call, args.operands[0], connect(call, POSTGRES, args));
  },
  dropdb: (call) => {
    const args = parseFor(call, POSTGRES);
    if (args.operands[0]) dropDatabase(call, args.operands[0], connect(call, POSTGRES, args));
  },
  "mysqladmin mariadb-admin": (call) => {
    const args = parseFor({ ...call, args: call.args.filter((arg) => !/^-p/.test(arg)) }, MYSQL);
    const [verb, name = ""] = args.operands;
    if (verb === "create") noteCreatedIn(call, name, connect(call, MYSQL, args));
    if (verb === "drop") dropDatabase(call, name, connect(call, MYSQL, args));
  },
  pg_restore: (call) => {
    const args = parseFor(call, PG_RESTORE);
    if (hasFlag(args, "-c --clean") && hasFlag(args, "-d --dbname")) restoreOver(call, connect(call, PG_RESTORE, args));
  },
  "mongorestore mongoimport": mongoRestore,
};
