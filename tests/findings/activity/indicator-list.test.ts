import { expect, test } from "bun:test";
import { parseIndicators } from "../../../src/findings/activity/mod.ts";

const domain = (host) => ({ kind: "domain", host: { host } });
const address = (host) => ({ kind: "address", host: { host } });
const pkg = (ecosystem, name, version) => ({ kind: "package", package: { ecosystem, name, version } });

test.each([
  ["Evil[.]Example", domain("evil.example")],
  ["*.evil.example.  # since March", domain("evil.example")],
  ["- `evil(.)example`", domain("evil.example")],
  ["0.0.0.0 evil.example", domain("evil.example")],
  ['domain,"evil.example",C2 server', domain("evil.example")],
  ["evil.example;C2", domain("evil.example")],
  ["||evil.example^", domain("evil.example")],
  ["evil.example - C2 server", domain("evil.example")],
  ["192.0.2.7 (since March)", address("192.0.2.7")],
  ["[2001:db8::1]", address("[2001:db8::1]")],
  ["domain: evil.example", domain("evil.example")],
  ["hxxps[://]evil[.]example/", domain("evil.example")],
  ["evil.example:8443", domain("evil.example")],
  ["bücher.example", domain("xn--bcher-kva.example")],
  ["192.0.2[.]7:443", address("192.0.2.7")],
  ["ip 192.0.2.7", address("192.0.2.7")],
  ["2001:DB8:0::1", address("[2001:db8::1]")],
  ["192.0.2.0/24", { kind: "address", host: { network: "192.0.2.0", bits: 24 } }],
  ["hxxp://evil.example/a?b=1,2#c", { kind: "url", host: { host: "evil.example" }, rest: "/a?b=1,2" }],
  ["left-pad", pkg(undefined, "left-pad")],
  ["@scope/pad@1.2.3", pkg(undefined, "@scope/pad", "1.2.3")],
  ["requests == 2.31.0", pkg(undefined, "requests", "2.31.0")],
  ["left-pad 1.3.0", pkg(undefined, "left-pad", "1.3.0")],
  ["left-pad,1.3.0", pkg(undefined, "left-pad", "1.3.0")],
  ["npm,left-pad,1.3.0", pkg("npm", "left-pad", "1.3.0")],
  ["pip:requests==2.31", pkg("pypi", "requests", "2.31")],
  ["pkg:npm/%40scope/pad@1.2.3", pkg("npm", "@scope/pad", "1.2.3")],
  ["pkg:npm/@scope/pad", pkg("npm", "@scope/pad")],
  ["pkg:npm:left-pad", pkg("npm", "left-pad")],
  ["pkgver:npm:left-pad@1.3.0", pkg("npm", "left-pad", "1.3.0")],
  ["package: socket.io", pkg(undefined, "socket.io")],
  ["~/My Files/key.pem", { kind: "path", path: "~/My Files/key.pem" }],
  ["/tmp/odd[.]name", { kind: "path", path: "/tmp/odd.name" }],
  [".npmrc", { kind: "path", path: ".npmrc" }],
])("%s is read", (line, meaning) => {
  expect(parseIndicators(line).indicators[0]?.meanings[0]).toEqual(meaning);
});

test("comments, blank lines, a heading and repeats are passed over, and each bad line is named", () => {
  const lines = [
    "\ufeff# list",
    "type,value",
    "",
    "a.example",
    "a.example",
    "192.0.2.300",
    "10.0.0.0/33",
    "two words",
    "/a/*/b",
  ];
  const { indicators, skipped } = parseIndicators([...lines, "f".repeat(64), "http://"].join("\r\n"));
  expect(indicators).toMatchObject([{ text: "a.example", line: 4 }]);
  expect(skipped.map(({ line, reason }) => `${line} ${reason}`)).toEqual([
    "6 not a valid address or CIDR range",
    "7 not a valid address or CIDR range",
    "8 not a domain, address, URL, package or path",
    "9 a path may have a wildcard only as its first or last part",
    "10 the hashes of files are not recorded",
    "11 not a domain, address, URL, package or path",
  ]);
});

test("every indicator of a line that has several is read", () => {
  const { indicators } = parseIndicators("a.example, b.example,192.0.2.7\nc.example d.example\nleft-pad,1.3.0,1.3.1");
  const expected = [
    "a.example",
    "b.example",
    "192.0.2.7",
    "c.example",
    "d.example",
    "left-pad@1.3.0",
    "left-pad@1.3.1",
  ];
  expect(indicators.map(({ text }) => text)).toEqual(expected);
});

test.each([
  '\ufeff["evil.example", "left-pad@1.3.0"]',
  JSON.stringify({ title: "March", domains: ["evil.example"], npm: [{ name: "left-pad", version: "1.3.0" }] }, null, 2),
  '{"value":"evil.example","note":"a.example"}\r\n\r\n{"package":"left-pad","version":"1.3.0"}\r\n',
])("JSON is read: %s", (list) => {
  const { indicators, skipped } = parseIndicators(list);
  expect([indicators.map(({ text }) => text), skipped]).toEqual([["evil.example", "left-pad@1.3.0"], []]);
});

test("a package that is named like a heading is looked for", () => {
  expect(parseIndicators("left-pad\nip").indicators.map(({ text }) => text)).toEqual(["left-pad", "ip"]);
});

test("under a heading, the columns that it names are read", () => {
  const { indicators, skipped } = parseIndicators("first_seen,Indicator,source\n2026-03-01,evil.example,feed.example");
  expect([indicators.map(({ text }) => text), skipped]).toEqual([["evil.example"], []]);
});
