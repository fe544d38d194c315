import { expect, test } from "bun:test";
import { redactArgv, redactDefinition } from "../../src/runtimes/mod.ts";
import { SECRET_ARGUMENTS, SECRET_COMMANDS } from "./secret-definitions.ts";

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

test.each(SECRET_ARGUMENTS.map((args) => [args]))("the arguments %j show no secret", (args) => {
  expect(redactArgv(["s", ...args])).not.toContain("plain");
});

test.each(SECRET_COMMANDS)("%s shows no secret", (text) => {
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
