import { expect, test } from "bun:test";
import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/sdk/types.js";
import { useMachines } from "../../e2e/harness.ts";
import { exchange, request } from "./client.ts";

const machine = useMachines()();
const PONG = { jsonrpc: "2.0", id: 1, result: {} };

test.each([
  ["2025-11-25", "2025-11-25"],
  ["2025-06-18", "2025-06-18"],
  ["2025-03-26", "2025-03-26"],
  ["2024-11-05", "2024-11-05"],
  ["2099-01-01", "2025-11-25"],
])("a client that asks for version %s is offered %s", async (protocolVersion, offered) => {
  const [{ result }] = await exchange(machine, request("initialize", { protocolVersion, capabilities: {} }));
  expect(result).toMatchObject({ protocolVersion: offered, serverInfo: { name: "secops" } });
  expect(result.capabilities).toEqual({ tools: {} });
  expect(SUPPORTED_PROTOCOL_VERSIONS).toContain(offered);
});

test.each([
  ["broken JSON", '{"jsonrpc":\n', null, -32700],
  ["bytes that are not UTF-8", new Uint8Array([0xff, 0xfe, 10]), null, -32700],
  ["a number", "7\n", null, -32600],
  ["null", "null\n", null, -32600],
  ["an empty batch", "[]\n", null, -32600],
  ["a huge batch", `[${Array(33).fill(request("ping").trim())}]\n`, null, -32600],
  ["no version", '{"id":4,"method":"ping"}\n', 4, -32600],
  ["no method", '{"jsonrpc":"2.0","id":"a"}\n', "a", -32600],
  ["a null ID", request("ping", {}, null), null, -32600],
  ["an unknown method", request("resources/list", {}, 0), 0, -32601],
  ["a method of every object", request("constructor"), 1, -32601],
  ["a list of parameters", request("ping", [1]), 1, -32602],
  ["initialize with no version", request("initialize", {}), 1, -32602],
  ["a cursor that was never given", request("tools/list", { cursor: "x" }), 1, -32602],
  ["an unknown tool", request("tools/call", { name: "secops_close" }), 1, -32602],
  ["text for arguments", request("tools/call", { name: "secops_list", arguments: "all" }), 1, -32602],
])("%s gets its error, and the next request its answer", async (_, line, id, code) => {
  expect(await exchange(machine, line, request("ping"))).toEqual([
    { jsonrpc: "2.0", id, error: { code, message: expect.any(String) } },
    PONG,
  ]);
});

test("notifications, responses and blank lines get no answer", async () => {
  const lines = [
    '{"jsonrpc":"2.0","method":"notifications/initialized"}',
    '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}}',
    '{"jsonrpc":"2.0","method":"tools/call","params":{"name":"secops_check"}}',
    '[{"jsonrpc":"2.0","method":"unknown"}]',
    '{"jsonrpc":"2.0","id":3,"result":{}}',
    '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}',
    " \r",
  ];
  expect(await exchange(machine, `${lines.join("\n")}\n`)).toEqual([]);
});

test("a batch gets one list, without its notifications", async () => {
  const batch = `[${request("ping").trim()},{"jsonrpc":"2.0","method":"notifications/initialized"},5]\n`;
  expect(await exchange(machine, batch)).toMatchObject([[PONG, { id: null, error: { code: -32600 } }]]);
});

test("a BOM, CRLF, a character split between chunks and a last line with no break all read cleanly", async () => {
  const bytes = Buffer.from(`\ufeff${request("ping", {}, "é").trim()}\r\n${request("ping").trim()}`);
  expect(await exchange(machine, ...Array.from(bytes, (byte) => Uint8Array.of(byte)))).toEqual([
    { ...PONG, id: "é" },
    PONG,
  ]);
});

test("a line over the limit is refused once, and one at the limit is read", async () => {
  const atLimit = request("ping")
    .trim()
    .padEnd(1024 * 1024);
  expect(await exchange(machine, atLimit, "\n", atLimit, atLimit, `x\n${request("ping")}`)).toMatchObject([
    PONG,
    { id: null, error: { code: -32600, message: "A message may have at most 1048576 bytes" } },
    PONG,
  ]);
});
