import { expect, test } from "bun:test";
import { redactArgv, redactDefinition } from "../../src/runtimes/mod.ts";

test.each([
  [
    ["npx", "-y", "@acme/server@1.2.0", "--port", "80", "/srv/my files"],
    "npx -y @acme/server@1.2.0 --port 80 '/srv/my files'",
  ],
  [["s", "--api-key", "plain"], "s --api-key [REDACTED]"],
  [["s", "--api-key=plain"], "s --api-key=[REDACTED]"],
  [["docker", "run", "-e", "db=plain", "-e", "NAME", "image"], "docker run -e db=[REDACTED] -e NAME image"],
  [["env", "MODE=two words", "s"], "env MODE=[REDACTED] s"],
  [["s", "--header", "X-Team: plain"], "s --header 'X-Team: [REDACTED]'"],
  [["s", "postgres://ada:plain@db.example.com/shop"], "s postgres://[REDACTED]@db.example.com/shop"],
])("the command %j is shown as %s", (argv, shown) => {
  expect(redactArgv(argv)).toBe(shown);
});

test.each([
  ["https://mcp.example.com/v1/sse?k=plain&team=a", "https://mcp.example.com/v1/sse?k=[REDACTED]&team=[REDACTED]"],
  ["https://mcp.example.com/s/a1b2c3d4e5f6g7h8i9/mcp", "https://mcp.example.com/s/[REDACTED]/mcp"],
  ["TEAM='a b' notify --quiet", "TEAM=[REDACTED] notify --quiet"],
])("%s is shown as %s", (text, shown) => {
  expect(redactDefinition(text)).toBe(shown);
});

test.each([
  ...["--key", "-k", "--pat", "--auth", "--oauth2Bearer", "--license", "--connection-string"].map((flag) => [
    [flag, "plain"],
  ]),
  ...["--key=plain", "-edb=plain", "-HX-Team: plain", "--password -plain", "db_key=plain"].map((word) => [[word]]),
  [["--password", "-plain"]],
  [["-p", "Xplain42y"]],
  [["--user", "ada:plain"]],
  [["--headers", "X-Team", "plain"]],
  [["-H", "X-Team:", "plain"]],
  [["env", "db=plain", "s"]],
  [["--config", '{"auth":"plain"}']],
  [["--config", '"{\\"key\\":\\"plain\\"}"']],
  [["sh", "-c", 's --header "X-Team: plain"']],
  [["sh", "-c", "export db=plain; s"]],
  [["postgres://ada:a/b# plain@db.example.com/shop"]],
  [["a1b2c3d4e5f6plain7"]],
])("the arguments %j show no secret", (args) => {
  expect(redactArgv(["s", ...args])).not.toContain("plain");
});

test.each([
  'curl -H "X-Team: plain" https://example.com',
  "notify --key plain",
  `curl -d '{"key":"plain"}' example.com`,
  'TEAM="a \\" plain" notify',
  'TEAM=a"plain" notify',
  "TEAM=a\\ plain notify",
  '$env:TEAM = "plain"; notify',
  `curl "https://example.com/?a='plain'"`,
  "mcp.example.com/mcp?k=plain",
  "https://mcp.example.com/s/AbCdEfGhIjKlMnOpQrStplain/mcp",
  "docker run -e db=plain image",
])("%s shows no secret", (text) => {
  expect(redactDefinition(text)).not.toContain("plain");
});

test.each([
  "uvx --from tool==1.2 tool --transport=stdio -p 8080",
  "npx -y @acme/server@1.2.0 --no-auth server --token --verbose",
  "docker run -u 1000:1000 -e NAME ghcr.io/acme/server:1.2",
  "curl -k http://localhost:8080/@acme/hook",
  `set -eu; jq -r '.tool_input.file_path' | xargs "$DIR/format.sh" && echo '{"decision": "block"}'`,
  "Check that the user's tests pass, and don't stop before.",
])("%s is shown as it is", (text) => {
  expect(redactDefinition(text)).toBe(text);
});
