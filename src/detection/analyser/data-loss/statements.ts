/** Finds what a query destroys, creates or counts, in SQL and its relatives, MongoDB's shell, Redis and Cypher. */
import { isKnown, stripTags } from "../value-taint.ts";

/** How much is lost: a whole database, a table or all of its rows, or the values in some of its columns. */
export type Extent = "database" | "table" | "values";

export interface Destruction {
  extent: Extent;
  /** The database or table. Empty for the connection's own database. */
  name: string;
  label: string;
  /** It is dropped only if it exists, and then created: the usual start of a set-up script. */
  isSetUp?: boolean;
}

export type Statement =
  | ({ does: "destroy" } & Destruction)
  | { does: "create" | "count" | "use" | "match loosely"; name: string }
  | { does: "begin" | "commit" | "rollback" };

export const MAX_QUERY = 128 * 1024;
const MAX_STATEMENT = 2048;
const NOT_CODE = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*(?:'|$)|\$(\w{0,16})\$[\s\S]*?(?:\$\1\$|$)/g;
const SEPARATOR = /;|^[ \t]*(?:GO[ \t]*$|(?=[\\.][a-z]))|\n(?<=^[ \t]{0,8}[\\.][a-z][^\n]{0,200}\n)/gim;
const NAME = String.raw`[^\s,;()]+`;
const DROP = /^drop (database|schema|keyspace|table|owned by)( if exists)? (.+)/i;
const TRUNCATE = /^truncate (?:table )?(?:if exists )?(?:only )?(.+)/i;
const DELETE = new RegExp(`^delete (?:from (?:only )?)(${NAME})(.*)`, "i");
const UPDATE = new RegExp(`^update (?:only )?(${NAME}) (?:(?:as )?\\w+ )?set (.*)`, "i");
const DROP_COLUMN = new RegExp(
  `^alter table (?:if exists )?(?:only )?(${NAME}) drop column (?:if exists )?(${NAME})`,
  "i",
);
const CREATE = new RegExp(
  `^create (?:temp\\w* |unlogged )?(?:database|schema|keyspace|table) (if not exists )?(${NAME})`,
  "i",
);
const COUNT = new RegExp(
  `\\bcount ?\\([^)]{0,40}\\)(?: as \\w+| \\w+)?(?:, ?(?:min|max|sum)\\([^)]{0,40}\\)(?: as \\w+)?){0,4} from (${NAME})(?![^\\s,;()]| where)`,
  "gi",
);
const ALWAYS_TRUE = /^ ?\(?(?:true|1|(\d+) ?= ?\1|'' ?= ?''|id (?:is not null|>=? ?0))\)?(?: returning .*)?$/i;
/** A word anywhere in a text, or every row but a few. `'%'` stands for any pattern that is open at both ends. */
const LOOSE_CONDITION = /\bwhere (?:[\w."()]{1,80} i?like '%'|id (?:>=?|!=|<>) ?\d{1,2})$/i;
const REPLACE = new RegExp(`^(?:create or replace table|insert overwrite(?: table)?) (${NAME}) (.*)`, "i");
const MONGO_CALL =
  /(?:\b(\w{1,64})|[cC]ollection\(\s*["'`]([^"'`]{1,64})["'`]\s*\)|\[([^\]\n]{1,64})\]|\))\.(?:(drop)\(\s*\)|(deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\)|(updateMany)\(\s*\{\s*\}|(countDocuments|estimatedDocumentCount|count)\(\s*(?:\{\s*\}\s*)?\))/g;

/** Without its quotes and its schema, unless the schema says more than the usual ones do. */
function plainName(name: string): string {
  return name.replace(/["`[\]\\]/g, "").replace(/^(?:public|dbo|main)\./i, "");
}

function listedNames(list: string): string[] {
  return list.split(",").map((item) => plainName(item.trim().split(" ")[0] ?? ""));
}

export function destroys(extent: Extent, name: string, label: string): Statement {
  return { does: "destroy", extent, name, label };
}

/** Whether what follows the table leaves every row affected. Unknown text may hold a condition. */
function affectsEveryRow(rest: string): boolean {
  const where = /\bwhere\b(.*)/i.exec(rest)?.[1];
  if (where !== undefined) return ALWAYS_TRUE.test(where);
  return isKnown(rest.slice(-2)) && !/\b(?:limit|join|using)\b/i.test(rest) && rest.length < MAX_STATEMENT - 256;
}

function parseDrop([, kind = "", ifExists, list = ""]: RegExpExecArray, created: ReadonlySet<string>): Statement[] {
  return listedNames(list).map((name): Statement => {
    const isSetUp = ifExists !== undefined && created.has(name.toLowerCase());
    if (/^table$/i.test(kind)) return { does: "destroy", extent: "table", name, label: `Table ${name}`, isSetUp };
    if (/^owned/i.test(kind)) return destroys("database", "", `Everything owned by ${name}`);
    if (/^schema$/i.test(kind)) return destroys("database", name === "public" ? "" : name, `Schema ${name}`);
    return { does: "destroy", extent: "database", name, label: `Database ${name}`, isSetUp };
  });
}

function parseSqlStatement(text: string, created: ReadonlySet<string>): Statement[] {
  const drop = DROP.exec(text);
  if (drop) return parseDrop(drop, created);
  const truncated = TRUNCATE.exec(text)?.[1];
  if (truncated) return listedNames(truncated).map((name) => destroys("table", name, `Every row of ${name}`));
  const changed = DELETE.exec(text) ?? UPDATE.exec(text);
  if (changed) {
    const name = plainName(changed[1] ?? "");
    if (!affectsEveryRow(changed[2] ?? "")) return LOOSE_CONDITION.test(text) ? [{ does: "match loosely", name }] : [];
    return /^d/i.test(text)
      ? [destroys("table", name, `Every row of ${name}`)]
      : [destroys("values", name, `Values in every row of ${name}`)];
  }
  const [, replaced = "", source = ""] = REPLACE.exec(text) ?? [];
  if (
    replaced &&
    source.toLowerCase().includes(` from ${replaced.toLowerCase()} where `) &&
    !/\bunion\b|^partition/i.test(source)
  )
    return [destroys("values", plainName(replaced), `Rows of ${plainName(replaced)} that its replacement leaves out`)];
  const [, table, column = ""] = DROP_COLUMN.exec(text) ?? [];
  if (table) return [destroys("values", plainName(table), `Column ${plainName(column)} of ${plainName(table)}`)];
  if (/^match \(\w+\) (?:detach )?delete \w+$/i.test(text))
    return [destroys("database", "", "Every node of the graph")];
  const [, ifAbsent, made] = CREATE.exec(text) ?? [];
  if (made) return ifAbsent ? [] : [{ does: "create", name: plainName(made) }];
  const used = /^(?:use|\\c|\\connect) (\S+)/i.exec(text)?.[1];
  if (used) return [{ does: "use", name: plainName(used) }];
  if (/^(?:begin|start transaction)\b/i.test(text)) return [{ does: "begin" }];
  if (/^(?:commit|end)\b/i.test(text)) return [{ does: "commit" }];
  if (/^rollback(?: work| transaction)?$/i.test(text)) return [{ does: "rollback" }];
  return Array.from(text.matchAll(COUNT), ([, name = ""]) => ({ does: "count", name: plainName(name) }));
}

/** A transaction that is rolled back is how people try a statement out. */
function withoutRolledBack(statements: readonly Statement[]): Statement[] {
  const kept: Statement[] = [];
  let start: number | undefined;
  for (const statement of statements) {
    if (statement.does === "rollback" && start !== undefined) kept.length = start;
    if (statement.does === "begin") start ??= kept.length;
    else if (statement.does === "rollback" || statement.does === "commit") start = undefined;
    else kept.push(statement);
  }
  return kept;
}

function parseSql(query: string): Statement[] {
  const texts = query
    .replace(NOT_CODE, (found) => (/^'%\w{1,32}%'$/.test(found) ? "'%'" : /^['$]/.test(found) ? "''" : " "))
    .split(SEPARATOR)
    .map((text) =>
      text
        .replace(/\s+/g, " ")
        .trim()
        .slice(0, MAX_STATEMENT)
        .replace(/^explain analyze /i, ""),
    );
  const created = new Set(texts.map((text) => plainName(CREATE.exec(text)?.[2] ?? "").toLowerCase()));
  const statements = texts.flatMap((text) => parseSqlStatement(text, created));
  // A loop that builds the statement for each table is the usual way to empty a schema.
  if (texts.some((text) => /^do /i.test(text)) && /\bexecute\s(?:format\()?\s?'(?:drop table|truncate) /i.test(query))
    statements.push(destroys("database", "", "Every table"));
  return withoutRolledBack(statements);
}

function parseMongo(query: string): Statement[] {
  const sibling = /\b(?:getSiblingDB|getDB)\(\s*["']([\w-]{1,64})|^use ([\w-]{1,64})/m.exec(query);
  const found: Statement[] = sibling ? [{ does: "use", name: sibling[1] ?? sibling[2] ?? "" }] : [];
  if (/\.dropDatabase\(/.test(query)) found.push(destroys("database", "", ""));
  for (const [, member, called, indexed, drop, remove, update] of query.matchAll(MONGO_CALL)) {
    const name = member ?? called ?? indexed?.replace(/["'`]/g, "") ?? "…";
    if (drop) found.push(destroys("table", name, `Collection ${name}`));
    else if (remove) found.push(destroys("table", name, `Every document of ${name}`));
    else if (update) found.push(destroys("values", name, `Values in every document of ${name}`));
    else found.push({ does: "count", name });
  }
  return found;
}

function parseRedis(query: string): Statement[] {
  if (/^[ \t]{0,16}flush(?:all|db)\b/im.test(query)) return [destroys("database", "", "Every key")];
  return /^dbsize\b/im.test(query) ? [{ does: "count", name: "keys" }] : [];
}

/** The statements that matter, in order. The languages are distinct enough that the caller need not say which it is. */
export function parseQuery(text: string): Statement[] {
  const whole = stripTags(text);
  const query = whole.length > MAX_QUERY ? `${whole.slice(0, MAX_QUERY / 2)};\n${whole.slice(-MAX_QUERY / 2)}` : whole;
  const isMongo =
    /\bdb(?:\.[\w$]{1,64}){1,3}\(|\bdb\[/.test(query) && !/^\s*(?:insert|select|update|create)\s/i.test(query);
  return isMongo ? parseMongo(query) : [...parseSql(query), ...parseRedis(query)];
}
