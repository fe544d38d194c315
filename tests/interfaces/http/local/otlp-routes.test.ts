import { expect, test } from "bun:test";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { acquireLock, openStore } from "../../../../db/mod.ts";
import type { Finding } from "../../../../src/contracts/mod.ts";
import { OTLP_LIMITS } from "../../../../src/runtimes/mod.ts";
import { filesUnder, type Machine } from "../../../e2e/harness.ts";
import * as otlp from "../../../runtimes/otlp-records.ts";
import { until } from "../../../scan/until.ts";
import { configure, TOKENS, useServers } from "./serving.ts";

const { newMachine, serve } = useServers();
const INGEST = "example-ingest-00000000000000";
const PROTOBUF = { "content-type": "application/x-protobuf" };
const INCIDENT = JSON.stringify(otlp.exportJson("claude-code", otlp.INCIDENT));

async function start(settings: Record<string, string> = {}) {
  const machine = configure(newMachine(), { SECOPS_INGEST_TOKEN: `ci:${INGEST}`, ...settings });
  return { machine, ...(await serve(machine)) };
}

function post(url: string, body: string | Uint8Array, headers: Record<string, string> = {}): Promise<Response> {
  const all = { authorization: `Bearer ${INGEST}`, "content-type": "application/json", ...headers };
  return fetch(url, { method: "POST", body: Buffer.from(body), headers: all });
}

function get(url: string, token = TOKENS.read): Promise<Response> {
  return fetch(url, { headers: { authorization: `Bearer ${token}` } });
}

function waitForFindings(machine: Machine): Promise<Finding[]> {
  return until(() =>
    existsSync(join(machine.data, "findings.json")) && machine.findings()[0] ? machine.findings() : undefined,
  );
}

function countCalls({ data }: Machine): unknown {
  using store = openStore(join(data, "secops.db"));
  return store.sqlite.query("SELECT count(*) FROM events WHERE counted").values()[0]?.[0];
}

/** A message with a number in field 1 and a text in field 2. */
function numberAndText(bytes: Uint8Array): [number, string] {
  const reader = new BinaryReader(bytes);
  expect(reader.tag()[0]).toBe(1);
  const number = reader.int32();
  expect(reader.tag()[0]).toBe(2);
  return [number, reader.string()];
}

test("an incident becomes a finding and an alert, once, however it is encoded or batched", async () => {
  const delivered: string[] = [];
  using webhook = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => new Response(`${delivered.push(await request.text())}`),
  });
  const { machine, url, stop } = await start({ SECOPS_NOTIFY_URL: webhook.url.href });
  const first = await post(`${url}/v1/logs`, INCIDENT, { "content-type": "application/json; charset=utf-8" });
  expect([first.status, first.headers.get("content-type"), await first.text()]).toEqual([
    200,
    "application/json",
    "{}",
  ]);
  expect(countCalls(machine)).toBe(3);

  const again = await Promise.all([
    post(`${url}/v1/logs`, Bun.gzipSync(INCIDENT), { "content-encoding": "gzip" }),
    ...otlp.INCIDENT.toReversed().map((record) =>
      post(`${url}/v1/logs`, otlp.exportProtobuf("claude-code", [record]), PROTOBUF),
    ),
  ]);
  expect(again.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
  expect([again[1]?.headers.get("content-type"), await again[1]?.text()]).toEqual(["application/x-protobuf", ""]);
  expect(countCalls(machine)).toBe(3);

  const [finding, ...others] = await waitForFindings(machine);
  expect([finding, others]).toMatchObject([{ severity: "CRITICAL", runtime: "claude-code", session: "c1" }, []]);
  expect(finding?.evidence[0]?.locator).toBe("OTLP from ci");
  await until(() => delivered.length);
  expect(await machine.json("health")).toMatchObject({ state: "ok" });
  const { stdout: diagnosis } = await machine.run("doctor");
  expect(diagnosis).toMatch(/ok +telemetry +OTLP from ci: claude-code/);
  expect(diagnosis).not.toMatch(/(?:problem|warning) +(?:telemetry|scans)/);
  expect(await stop()).toMatchObject({ code: 0, stderr: "" });
  expect(filesUnder(machine.data).filter((path) => readFileSync(path).includes(otlp.UNSEEN_KEY.slice(-12)))).toEqual(
    [],
  );
});

test("what was acknowledged survives a kill, and is evaluated at the next start", async () => {
  const { machine, url, stop } = await start();
  expect((await post(`${url}/v1/logs`, INCIDENT)).status).toBe(200);
  await stop("SIGKILL");
  await serve(machine);
  expect(await waitForFindings(machine)).toMatchObject([{ severity: "CRITICAL" }]);
});

test("the ingest token does nothing else, and no other token ingests", async () => {
  const { machine, url } = await start();
  for (const token of Object.values(TOKENS)) {
    const response = await post(`${url}/v1/traces`, "{}", { authorization: `Bearer ${token}` });
    expect([response.status, await response.json()]).toMatchObject([403, { code: 7 }]);
  }
  for (const path of ["findings", "whoami", "sessions"])
    expect((await get(`${url}/api/v1/${path}`, INGEST)).status).toBe(403);
  await expect(serve(machine, { SECOPS_INGEST_TOKEN: TOKENS.read })).rejects.toThrow("the same token in both");
  await expect(serve(machine, { SECOPS_INGEST_TOKEN: "short" })).rejects.toThrow("at least 24 characters");
  const off = await serve(configure(newMachine()));
  expect((await post(`${off.url}/v1/logs`, INCIDENT)).status).toBe(401);
});

test("a refusal is a Status in the request's encoding", async () => {
  const { machine, url } = await start();
  const logs = `${url}/v1/logs`;
  const bomb = Bun.gzipSync(new Uint8Array(OTLP_LIMITS.bodyBytes + 1));
  const crowd = `{"resourceLogs":[{"scopeLogs":[{"logRecords":[${"{},".repeat(OTLP_LIMITS.records)}{}]}]}]}`;
  const cases: [Promise<Response>, status: number, code: number][] = [
    [post(logs, "{}", { authorization: "Bearer unknown" }), 401, 16],
    [post(logs, '{"resourceLogs":['), 400, 3],
    [post(logs, '{"resourceLogs":{}}'), 400, 3],
    [post(logs, "{}", { "content-encoding": "gzip" }), 400, 3],
    [post(logs, "{}", { host: "example.com" }), 400, 3],
    [post(logs, bomb, { "content-encoding": "gzip" }), 413, 8],
    [post(logs, crowd), 413, 8],
    [post(logs, "{}", { "content-type": "text/plain" }), 415, 3],
    [post(logs, "{}", { "content-encoding": "br" }), 415, 3],
    [get(logs, INGEST), 405, 12],
  ];
  for (const [sent, status, code] of cases) {
    const response = await sent;
    expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/json"]);
    expect(await response.json()).toEqual({ code, message: expect.any(String) });
    expect(response.headers.get("allow")).toBe(status === 405 ? "POST" : null);
  }
  const cut = await post(logs, otlp.exportProtobuf("claude-code", otlp.INCIDENT).subarray(0, -3), PROTOBUF);
  expect([cut.status, cut.headers.get("content-type")]).toEqual([400, "application/x-protobuf"]);
  expect(numberAndText(await cut.bytes())).toEqual([3, expect.stringContaining("protobuf")]);
  expect(countCalls(machine)).toBe(0);
});

test("the token and the size are checked before the body has been sent", async () => {
  const { url } = await start();
  const oversize = OTLP_LIMITS.bodyBytes + 1;
  const cases: [token: string, rest: string, status: number][] = [
    ["unknown", "Content-Length: 1000\r\n\r\n", 401],
    [INGEST, `Content-Length: ${oversize}\r\n\r\n`, 413],
    [INGEST, `Transfer-Encoding: chunked\r\n\r\n${oversize.toString(16)}\r\n${" ".repeat(oversize)}\r\n`, 413],
  ];
  for (const [token, rest, status] of cases) {
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    const head = `Host: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer ${token}`;
    socket.write(`POST /v1/logs HTTP/1.1\r\n${head}\r\n${rest}`);
    expect(String(await once(socket, "data"))).toStartWith(`HTTP/1.1 ${status}`);
    socket.destroy();
  }
});

test("records that are not understood are a partial success, and other signals are accepted", async () => {
  const { machine, url } = await start();
  const spans = [otlp.toolSpan(1, "run", { command: "ls" }), { at: 2, span: "execute_tool", attributes: {} }];
  const partial = await post(`${url}/v1/traces`, JSON.stringify(otlp.exportJson("helpdesk", spans)));
  expect(await partial.json()).toEqual({ partialSuccess: { rejectedSpans: "1", errorMessage: expect.any(String) } });

  const bare = await post(
    `${url}/v1/traces`,
    otlp.exportProtobuf("helpdesk", [otlp.toolSpan(3, "run", undefined)]),
    PROTOBUF,
  );
  const reader = new BinaryReader(await bare.bytes());
  expect(reader.tag()[0]).toBe(1);
  expect(numberAndText(reader.bytes())).toEqual([0, expect.stringContaining("without arguments")]);

  const misplaced = JSON.stringify(otlp.exportJson("helpdesk", [otlp.toolSpan(4, "run", { command: "pwd" })]));
  for (const body of ["{}", '{"resourceMetrics":[{}]}', misplaced]) {
    expect(await (await post(`${url}/v1/logs`, body)).json()).toEqual({});
  }
  expect((await post(`${url}/v1/logs`, "", PROTOBUF)).status).toBe(200);
  expect(countCalls(machine)).toBe(3);
  expect((await machine.run("doctor")).stdout).toContain("1 call that an agent exported");
});

test("while a scan holds the store, reads are answered and an export is told to come back", async () => {
  const { machine, url } = await start({ SECOPS_RATE_LIMIT: "2" });
  {
    using _lock = await acquireLock({ path: join(machine.data, "secops.db") }, "scan", () => {});
    const waiting = post(`${url}/v1/logs`, INCIDENT);
    expect((await Promise.race([get(`${url}/api/v1/findings`), waiting])).status).toBe(200);
    const busy = await waiting;
    expect([busy.status, busy.headers.get("retry-after"), await busy.json()]).toMatchObject([503, "1", { code: 14 }]);
  }
  expect((await post(`${url}/v1/logs`, INCIDENT)).status).toBe(200);
  const limited = await post(`${url}/v1/logs`, INCIDENT);
  expect([limited.status, Number(limited.headers.get("retry-after")) > 0]).toEqual([429, true]);
  expect(countCalls(machine)).toBe(3);
});

test("the OpenAPI document describes both routes and their token", async () => {
  const { url } = await start();
  const operation = { post: { security: [{ ingest: [] }], responses: { 200: {}, 415: {}, 503: {} } } };
  expect(await (await fetch(`${url}/api/v1/openapi.json`)).json()).toMatchObject({
    paths: { "/v1/logs": operation, "/v1/traces": operation },
    components: { securitySchemes: { ingest: { description: "SECOPS_INGEST_TOKEN" } } },
  });
});

test("a server whose store is lost acknowledges no export and no change, and still tells of the loss", async () => {
  const { machine, url } = await start();
  expect((await post(`${url}/v1/logs`, INCIDENT)).status).toBe(200);
  const [{ id }] = await waitForFindings(machine);
  const headers = { authorization: `Bearer ${TOKENS.operator}`, "content-type": "application/json" };
  const triage = () => fetch(`${url}/api/v1/findings/${id}`, { method: "PATCH", headers, body: '{"status":"closed"}' });
  expect((await triage()).status).toBe(200);
  rmSync(join(machine.data, "secops.db"));
  expect([(await post(`${url}/v1/logs`, INCIDENT)).status, (await triage()).status]).toEqual([503, 503]);
  const { warnings } = await (await get(`${url}/api/v1/health`)).json();
  // The scan that followed the export may still have been running, and then its failure comes second.
  expect(warnings[0].code).toBe("store_gone");
  expect(existsSync(join(machine.data, "secops.db"))).toBe(false);
});
