import { expect, test } from "bun:test";
import { once } from "node:events";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import type { AccessEntry } from "../../../../src/audit/access-log/mod.ts";
import { createClient } from "../../../../src/client/mod.ts";
import { batch, expectProblem } from "../conformance/target.ts";
import { configure, TOKENS, useServers } from "./serving.ts";

const { newMachine, serve } = useServers();

test("two starts at once agree on new tokens, keep the file's content, and print none", async () => {
  const machine = newMachine();
  const file = join(machine.data, "secops.env");
  const mine = `# Mine\nSECOPS_BRIDGE_TOKEN=${TOKENS.bridge}`;
  mkdirSync(machine.data);
  writeFileSync(file, mine, { mode: 0o644 });
  const servers = await Promise.all([serve(machine), serve(machine)]);

  const text = readFileSync(file, "utf8");
  const [read, ...others] = text.match(/(?<==)[0-9a-f]{48}$/gm) ?? [];
  expect(text).toStartWith(`${mine}\nSECOPS_READ_TOKEN=`);
  expect(others).toHaveLength(2);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  for (const { url, stop } of servers) {
    expect(await createClient({ url, tokens: { read } }).quality()).toMatchObject({ workspace: "default" });
    const { code, stdout, stderr } = await stop();
    expect([code, JSON.parse(stdout).url]).toEqual([0, url]);
    expect(stdout + stderr).not.toMatch(/[0-9a-f]{48}/);
  }
  await serve(machine);
  expect(readFileSync(file, "utf8")).toBe(text);
});

test("a start that cannot work says why", async () => {
  using taken = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const machine = configure(newMachine());
  const failure = (code: number, reason: string) => ({ code, stderr: expect.stringContaining(reason) });
  expect(await machine.run("serve", "--port", `${taken.port}`)).toMatchObject(failure(1, "the port is in use"));
  expect(await machine.run("serve", "--port", "70000")).toMatchObject(failure(2, "0 to 65535"));
  await expect(serve(machine, { SECOPS_BRIDGE_TOKEN: TOKENS.read })).rejects.toThrow("the same token in both");
});

test("only loopback's names and the allowed ones are answered", async () => {
  const { url } = await serve(configure(newMachine(), { SECOPS_ALLOWED_HOSTS: "secops.example.com, b.example.com" }));
  const as = (host: string): Promise<Response> => fetch(`${url}/healthz`, { headers: { host } });
  for (const host of ["localhost:8090", "[::1]:8090", "SecOps.example.com", "b.example.com:443"]) {
    expect((await as(host)).status).toBe(200);
  }
  for (const host of ["example.com", "localhost.example.com", "127.0.0.1.example.com", "a@localhost"]) {
    await expectProblem(as(host), "malformed_payload", "Host");
  }
});

test("a body is refused before it has been sent", async () => {
  const { url } = await serve(configure(newMachine()));
  const cases: [token: string, rest: string, status: number][] = [
    ["unknown", "Content-Length: 1000\r\n\r\n", 401],
    [TOKENS.bridge, "Content-Length: 9000000000\r\n\r\n", 413],
    [TOKENS.bridge, `Content-Length: 1000\r\n\r\n${"[".repeat(100)}`, 400],
  ];
  for (const [token, rest, status] of cases) {
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    socket.write(`POST /api/v1/ontology/sync HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\n${rest}`);
    expect(String(await once(socket, "data"))).toMatch(new RegExp(`^HTTP/1.1 ${status}.*problem\\+json`, "s"));
    socket.destroy();
  }
});

test.each(["SIGINT", "SIGTERM"] as const)(
  "%s lets a request finish, and the access log is complete",
  async (signal) => {
    const machine = configure(newMachine(), { SECOPS_RATE_LIMIT: "1" });
    const { url, stop } = await serve(machine);
    const client = createClient({ url, tokens: TOKENS });
    await client.search({ q: "left-pad" });
    for (const _ of [1, 2, 3]) await expect(client.quality()).rejects.toMatchObject({ code: "rate_limited" });

    const body = JSON.stringify(batch({ url, workspace: "default", tokens: TOKENS }));
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    const head = [
      "POST /api/v1/ontology/sync HTTP/1.1",
      "Host: localhost",
      `Authorization: Bearer ${TOKENS.bridge}`,
      "Idempotency-Key: last",
      `Content-Length: ${body.length}`,
      "Expect: 100-continue",
    ];
    socket.write(`${head.join("\r\n")}\r\n\r\n`);
    await once(socket, "data");
    const stopped = stop(signal);
    const isListening = (): Promise<boolean> =>
      fetch(`${url}/healthz`, { keepalive: false }).then(Boolean, () => false);
    while (await isListening()) await Bun.sleep(10);
    socket.write(body);
    expect(String(await once(socket, "data"))).toStartWith("HTTP/1.1 200");
    expect(await stopped).toMatchObject({ code: 0, stderr: "" });
    socket.destroy();

    const { entries } = await machine.json<{ entries: AccessEntry[] }>("audit", "access");
    expect(entries.map(({ role, subject, status, count }) => [role, subject, status, count])).toEqual([
      ["read", "left-pad", 200, 1],
      ["read", null, 429, 1],
      ["read", null, 429, 2],
      ["bridge", "last", 200, 1],
    ]);
    const refused = await machine.output("audit", "access", "--refused", "--limit", "1");
    expect(refused).toMatch(/^\S+ +read#\w{8} +429 +GET \/api\/v1\/ontology\/quality +rate_limited +2 times\n$/);
  },
);
