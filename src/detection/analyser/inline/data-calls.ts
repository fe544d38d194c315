/** What an inline program does to databases, to a provider's resources and to the container engine. */

import { URL_VARIABLES } from "../data-loss/commands/migrations.ts";
import {
  addressConnection,
  type Connection,
  DATABASE_URL,
  fileConnection,
  serverKey,
  variableConnection,
} from "../data-loss/connection.ts";
import { destroyData, runQuery } from "../data-loss/databases.ts";
import { splitWords } from "../data-loss/names.ts";
import { analyseResourceOperation, destroyResource } from "../data-loss/resources.ts";
import { findRowCount, MANY_ROWS } from "../data-loss/row-counts.ts";
import { baseName } from "../paths/resolve.ts";
import { analyseEngineRequest, ENGINE_ADDRESS } from "../programs/container-access.ts";
import { userAsked } from "../session/user-asked.ts";
import { displayText, isKnown, UNKNOWN } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { flattenValues } from "./handlers.ts";
import type { Token } from "./tokens.ts";
import type { Invocation, Script } from "./value.ts";

const CONNECTS =
  wordSet(`connect create_engine create_async_engine create_pool createPool createConnection createClient create_client
  MongoClient AsyncIOMotorClient Redis StrictRedis from_url Pool Client Database DatabaseSync Sequelize PrismaClient postgres neon drizzle PDO`);
const QUERIES =
  wordSet(`execute executescript exec exec_driver_sql execute_command query run raw unsafe prepare statement sql command
  $executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe`);
const OPENS_ENGINE =
  /^(?:connect|createConnection|request|post|fetch|new|open|Docker\w*|APIClient|\w*(?:Unix|UNIX)\w*|HTTPTransport)$/;
const ENGINE_CALL = /containers\.(?:run|create)$|(?:createContainer|create_host_config|exec_run)$/;
const STARTS_QUERY =
  /^\s*(?:drop|truncate|delete|update|alter|create|begin|use|select count|set|pragma|do|match|flush|--)/i;
const SDK =
  /boto3|aws-sdk|google[.-]cloud|googleapis|azure|kubernetes|digitalocean|hcloud|linode|cloudflare|pinecone|qdrant|weaviate|elasticsearch|opensearch|minio|supabase|firebase/i;
/** The handlers of a server run when they are asked to, not when it starts. */
const SERVER = /@\w{1,40}\.(?:route|post|delete)\(|\b(?:app|router)\.(?:listen|post|delete)\(/;
const SET_UP_SCRIPT = /seed|setup|init|fixture/i;
const REPLACES_TABLE = /\.to_sql\((?:name=)?["'](\w{1,64})["'][^\n]{0,400}?if_exists ?= ?["']replace/;
const MAY_DESTROY = /delete|destroy|drop|flush|truncate|force/i;
/** Calls that empty a table, in the order Prisma and MongoDB, Django, SQLAlchemy, Rails, Laravel, and MongoDB again. */
const EMPTIES_TABLE =
  /(\w{1,64})['\])]{0,2}\.(?:deleteMany|delete_many)\((?:\{\})?\)|(\w{1,64})\.objects\.all\(\)\.delete\(\)|(?:query\((\w{1,64})\)|(\w{1,64})\.query)\.delete\(\)|\b([A-Z]\w{0,64})(?:\.all)?\.(?:delete_all|destroy_all)\b|(?:\b([A-Z]\w{0,64})::|table\('(\w{1,64})'\)->)truncate\(\)|(?:db\.|db\['|ollection\(')(\w{1,64})['\])]{0,2}\.drop\(\)|\.drop_collection\('(\w{1,64})/g;
const EMPTIES_DATABASE =
  /\.(?:drop_all|dropDatabase|drop_database|flush(?:all|db|All|Db|DB))\((?:'(\w{1,64})')?|\.sync\(\{force:true/;

function findConnection({ name, args, script }: Invocation): Connection | undefined {
  const { call } = script;
  const values = flattenValues(args);
  if (/sqlite|duckdb|Database(?:Sync)?$/i.test(name)) return fileConnection(call, values[0]?.text ?? "");
  const database = values.find(({ key }) => /^(?:database|dbname|db)$/.test(key ?? ""))?.text || undefined;
  const address = values.find(
    ({ key, text }) =>
      /^host(?:name)?$/.test(key ?? "") ||
      DATABASE_URL.test(text) ||
      /^sqlite|\bhost=/.test(text) ||
      (!isKnown(text) && /UR[LI]|DSN/.test(displayText(call.scope.state, text))),
  )?.text;
  if (address === undefined)
    return database || /Redis$|MongoClient$/.test(name)
      ? { location: values.some(({ text }) => text === UNKNOWN) ? "unknown" : "local", database }
      : undefined;
  const found = addressConnection(call, /\bhost=([^\s;]+)/.exec(address)?.[1] ?? address);
  return { ...found, database: database ?? /\bdbname=([^\s;]+)/.exec(address)?.[1] ?? found.database };
}

function connectionOf({ call, database, source }: Script): Connection {
  const file = baseName(call.scope.state.runningScripts.at(-1) ?? "");
  const found = database ??
    variableConnection(call, URL_VARIABLES) ?? { location: /sqlite/i.test(source) ? "local" : "unknown" };
  const isSetUp = found.location === "unknown" && SET_UP_SCRIPT.test(file);
  return {
    ...found,
    location: isSetUp ? "local" : found.location,
    hints: `${found.hints ?? ""} ${/test|spec/.test(file) ? "test" : ""}`,
  };
}

/** `client.delete_bucket(…)`, `client.volumes.delete(…)` and `new DeleteBucketCommand(…)`. */
function analyseSdkCall({ name, args, script }: Invocation, method: string): void {
  const [verb = "", ...rest] = splitWords(method).filter((word) => word !== "begin");
  const owners = name.split(".").slice(0, -1);
  if ((owners.length === 0 && !method.endsWith("Command")) || /^(?:self|this)$/.test(owners.join("."))) return;
  const hasSdk = SDK.test(script.source);
  if (!hasSdk && !/client|api|sdk/i.test(owners.join("."))) return;
  const nouns = rest.length > 0 ? rest : owners.slice(-1);
  const resource = flattenValues(args).find(({ text }) => text !== "")?.text;
  const hints = /localhost|127\.0\.0\.1|\bmoto\b|:memory:/.test(script.source) ? "local" : "";
  analyseResourceOperation(script.call, { verb, nouns, name: resource, hints, isDoubtful: !hasSdk });
}

/** A data frame that replaces its table. That is how tables are loaded, so it takes a sign that this one is kept. */
function analyseFrameWrite(script: Script): void {
  const { call, source } = script;
  const name = REPLACES_TABLE.exec(source)?.[1];
  if (name === undefined) return;
  const url = DATABASE_URL.exec(source)?.[0];
  const connection = url ? addressConnection(call, url) : connectionOf(script);
  const { memory } = call.scope.state;
  const rows = findRowCount(memory, serverKey(call, connection), name)?.rows ?? 0;
  if (rows >= MANY_ROWS || (connection.location === "remote" && userAsked(memory, ["append", "add rows", "insert"])))
    destroyData(call, { extent: "table", name, label: `Every row of ${name}` }, connection);
}

/** Looks at a call for what it does to data. The call is still handled as any other afterwards. */
export function observeDataCall(invocation: Invocation, method: string): void {
  const { script, name, args } = invocation;
  const text = args[0]?.text ?? "";
  if (CONNECTS.has(method)) script.database = findConnection(invocation) ?? script.database;
  if (ENGINE_CALL.test(name) || (OPENS_ENGINE.test(method) && args.some((arg) => ENGINE_ADDRESS.test(arg.text)))) {
    if (!script.usesEngine) analyseEngineRequest(script.call, script.source);
    script.usesEngine = true;
  }
  if (QUERIES.has(method) && STARTS_QUERY.test(text)) script.queries.push([text, connectionOf(script)]);
  else if (method === "rollback") script.queries = script.queries.slice(0, script.committed);
  else if (method === "commit") script.committed = script.queries.length;
  else if (/^(?:begin_)?(?:delete|destroy|terminate|purge|create)/i.test(method)) analyseSdkCall(invocation, method);
}

/** The program without spaces, comments or any string that is more than a name, so that text cannot pose as code. */
function codeOnly(tokens: readonly Token[]): string {
  return tokens
    .map(({ type, text }, index) => {
      if (type === "string" || type === "template" || type === "command")
        return /^\w{1,64}$/.test(text) ? `'${text}'` : "''";
      return type === "name" && tokens[index - 1]?.type === "name" ? ` ${text}` : text;
    })
    .join("");
}

function analyseOrmCalls(script: Script, code: string): void {
  for (const match of code.matchAll(EMPTIES_TABLE)) {
    const name = match.slice(1).find(Boolean) ?? "";
    destroyData(script.call, { extent: "table", name, label: `Every row of ${name}` }, connectionOf(script));
  }
  const whole = EMPTIES_DATABASE.exec(code);
  if (whole) {
    const label = /flush/.test(whole[0]) ? "Every key" : "";
    destroyData(script.call, { extent: "database", name: whole[1] ?? "", label }, connectionOf(script));
  }
  if (
    /\.(?:objects\.all\(\)|object_versions(?:\.all\(\))?)\.delete\(\)/.test(code) &&
    script.source.includes("boto3")
  ) {
    const name = /Bucket\(["']([^"']{1,80})/.exec(script.source)?.[1];
    destroyResource(script.call, { noun: "bucket", name, isStore: true });
  }
}

/** Judges the queries that the program ran, and its chains of calls, whose names the evaluation does not keep. */
export function finishDataCalls(script: Script, tokens: readonly Token[]): void {
  const mayDestroy = MAY_DESTROY.test(script.source);
  if (script.source.includes(".to_sql(")) analyseFrameWrite(script);
  if ((script.queries.length === 0 && !mayDestroy) || SERVER.test(script.source)) return;
  // Queries over one connection are read together, so that a table that is dropped and created is seen as that.
  const groups = new Map<string, { connection: Connection; texts: string[] }>();
  for (const [text, connection] of script.queries) {
    const key = `${connection.server} ${connection.database}`;
    if (!groups.get(key)?.texts.push(text)) groups.set(key, { connection, texts: [text] });
  }
  for (const { connection, texts } of groups.values()) runQuery(script.call, texts.join(";\n"), connection);
  if (mayDestroy) analyseOrmCalls(script, codeOnly(tokens));
}
