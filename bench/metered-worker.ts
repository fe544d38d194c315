/**
 * The worker, with its database usage measured. Each response's `d1-usage` header says what the request cost, including
 * its access log, so send one request at a time. `/scheduled` runs the scheduled handler.
 */
import { env } from "cloudflare:workers";
import { CloudflareAdapter } from "elysia/adapter/cloudflare-worker";
import { type D1, type D1Result, type D1Statement, d1Driver } from "../db/d1-driver.ts";
import type { Sql, Statement } from "../src/base/mod.ts";
import { createEdge } from "../src/interfaces/edge/mod.ts";

export interface Usage {
  /** Each statement of a batch counts as one query. */
  queries: number;
  /** This field and the next two hold the maximum over all statements. */
  parameters: number;
  statementBytes: number;
  valueBytes: number;
  /** The longest LIKE or GLOB pattern. One that is not a literal counts as unlimited. */
  patternBytes: number;
  /** An upper bound on the number of terms in any compound SELECT. */
  compoundTerms: number;
  rowsRead: number;
  rowsWritten: number;
  databaseBytes: number;
}

function noUsage(): Usage {
  const sizes = { parameters: 0, statementBytes: 0, valueBytes: 0, compoundTerms: 0, databaseBytes: 0 };
  return { queries: 0, patternBytes: 0, rowsRead: 0, rowsWritten: 0, ...sizes };
}

let usage = noUsage();

function byteLength(value: unknown): number {
  return new TextEncoder().encode(String(value)).length;
}

function countStatement({ sql, params }: Statement): void {
  usage.queries++;
  usage.parameters = Math.max(usage.parameters, params.length);
  usage.statementBytes = Math.max(usage.statementBytes, byteLength(sql));
  usage.valueBytes = Math.max(usage.valueBytes, ...params.map(byteLength));
  for (const [, pattern] of sql.matchAll(/\b(?:LIKE|GLOB)\b(?: '([^']*)'(?! \|\|))?/gi)) {
    usage.patternBytes = Math.max(usage.patternBytes, pattern ? byteLength(pattern) : Number.MAX_SAFE_INTEGER);
  }
  usage.compoundTerms = Math.max(usage.compoundTerms, sql.split(/\b(?:UNION|INTERSECT|EXCEPT)\b/i).length);
}

function countResult<Row>(result: D1Result<Row>): D1Result<Row> {
  usage.rowsRead += result.meta.rows_read;
  usage.rowsWritten += result.meta.rows_written;
  usage.databaseBytes = result.meta.size_after;
  return result;
}

function withResultsCounted(statement: D1Statement): D1Statement & { inner: D1Statement } {
  return {
    inner: statement,
    bind: (...params) => withResultsCounted(statement.bind(...params)),
    all: async <Row>() => countResult(await statement.all<Row>()),
  };
}

const d1: D1 = {
  prepare: (sql) => withResultsCounted(env.DB.prepare(sql)),
  batch: async (statements) =>
    (await env.DB.batch(statements.map((one) => Reflect.get(one, "inner")))).map(countResult),
};
const driver = d1Driver(d1);
const sql: Sql = {
  query(sql, params = []) {
    countStatement({ sql, params });
    return driver.query(sql, params);
  },
  batch(statements) {
    statements.forEach(countStatement);
    return driver.batch(statements);
  },
};

const edge = createEdge({
  sql,
  setting: (name) => env[name]?.toString(),
  adapter: CloudflareAdapter,
  now: Date.now,
  onError: console.error,
});

export default {
  async fetch(request: Request): Promise<Response> {
    usage = noUsage();
    const later: Promise<unknown>[] = [];
    const response = request.url.endsWith("/scheduled")
      ? await edge.scheduled().then(() => Response.json({}))
      : await edge.fetch(request, env, { waitUntil: (work) => later.push(work) });
    await Promise.all(later);
    response.headers.set("d1-usage", JSON.stringify(usage));
    return response;
  },
};
