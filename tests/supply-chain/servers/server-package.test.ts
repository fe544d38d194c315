import { expect, test } from "bun:test";
import { findPluginPackage, findServerPackage } from "../../../src/supply-chain/mod.ts";
import { findServerPackages } from "../../../src/supply-chain/servers/server-package.ts";

const spell = (found) => found && `${found.ecosystem}:${found.name}@${found.version}`;

test.each([
  ["npx -y @acme/notes-mcp@1.2.3 /srv/notes --port 80", "npm:@acme/notes-mcp@1.2.3"],
  ["/usr/local/bin/npx --yes --loglevel error notes-mcp@latest", "npm:notes-mcp@null"],
  ["npx notes-mcp@^1.2.0", "npm:notes-mcp@null"],
  ["npx notes-mcp@1", "npm:notes-mcp@null"],
  ["npx -y --package=notes-mcp@1.2.3 notes", "npm:notes-mcp@1.2.3"],
  ["npx -p notes-mcp@1.2.3 notes", "npm:notes-mcp@1.2.3"],
  ["bunx --bun notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["bun x notes-mcp", "npm:notes-mcp@null"],
  ["pnpm --silent dlx notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["pnpm --package notes-mcp@1.2.3 dlx notes", "npm:notes-mcp@1.2.3"],
  ["yarn dlx notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["npm exec --yes -- notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["env DEBUG=1 npx -y notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["cmd /c npx -y notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["C:\\node\\npx.cmd -y notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["uvx Notes_MCP==0.6.2 --repository .", "pypi:notes-mcp@0.6.2"],
  ["uvx -p 3.12 --env-file .env notes-mcp@0.6.2", "pypi:notes-mcp@0.6.2"],
  ["uvx notes-mcp@latest", "pypi:notes-mcp@null"],
  ["uvx --from notes-mcp[cli]==0.6.2 --with rich notes", "pypi:notes-mcp@0.6.2"],
  ["uv --quiet tool run notes-mcp>=0.6", "pypi:notes-mcp@null"],
  ["pipx run --spec notes-mcp==0.6.2 notes", "pypi:notes-mcp@0.6.2"],
  ["npx -y notes@npm:@acme/notes-mcp@1.2.3", "npm:@acme/notes-mcp@1.2.3"],
  ["op run -- npx -y notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["wsl.exe -d Ubuntu npx -y notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["docker run -i --rm node:22 npx -y notes-mcp@1.2.3", "npm:notes-mcp@1.2.3"],
  ["npx shell-mcp --allow npx git", "npm:shell-mcp@null"],
  ["node /srv/shell.js --allow npx git", undefined],
  ["node /srv/notes/index.js", undefined],
  ["npx -y ./notes", undefined],
  ["npx -y github:acme/notes", undefined],
  ["uvx --from git+https://git.example.com/acme/notes notes", undefined],
  ["uv --directory /srv/notes run server.py", undefined],
  ["docker run -i --rm acme/notes:1.2.3", undefined],
  ["", undefined],
])("the package of %s", (line, expected) => {
  expect(spell(findServerPackage(line.split(" ")))).toBe(expected);
});

test.each([
  ["npx -p @acme/notes@1.2.3 -p zod@3.0.0 notes", "npm:@acme/notes@1.2.3", ["npm:zod@3.0.0"]],
  [
    "uvx --with rich==1.0,httpx[a,b]>=1,<2 -w six notes",
    "pypi:notes@null",
    ["pypi:rich@1.0", "pypi:httpx@null", "pypi:six@null"],
  ],
  ["uvx --with rich==1.0 --from /srv/notes notes", undefined, ["pypi:rich@1.0"]],
  ["npx dotenv-cli -e .env -- npx notes@1.2.3", "npm:notes@1.2.3", ["npm:dotenv-cli@null"]],
  ["npx supergateway --stdio uvx+notes==1.0 --port 80", "pypi:notes@1.0", ["npm:supergateway@null"]],
  ["uvx mcp-proxy --port 80 uvx notes==1.0", "pypi:notes@1.0", ["pypi:mcp-proxy@null"]],
  ["uv run --with notes==1.0 --with rich notes", "pypi:notes@1.0", ["pypi:rich@null"]],
  ["uv --directory /srv run --extra a -w httpx,six==1.0 server.py", undefined, ["pypi:httpx@null", "pypi:six@1.0"]],
  ["uv run --with notes-mcp python -m notes_mcp.server", "pypi:notes-mcp@null", []],
  ["uv run server.py --with rich", undefined, []],
  ["op run -- uv run --with notes notes", "pypi:notes@null", []],
  ["deno run -A -c deno.json npm:@acme/notes@1.2.3/stdio --port 80", "npm:@acme/notes@1.2.3", []],
  ["deno --allow-net npm:notes", "npm:notes@null", []],
  ["deno run server.ts npm:notes", undefined, []],
  ["mise exec -- npx notes@1.2.3", "npm:notes@1.2.3", []],
])("all the packages of %s", (line, expected, rest) => {
  const { main, others } = findServerPackages(line.split(" ").map((word) => word.replace("+", " ")));
  expect([spell(main), others.map(spell)]).toEqual([expected, rest]);
});

test.each([
  ["npm install x && node y.js", undefined, ["npm:x@null"]],
  ["pip install x==1.0; exec python y.py", undefined, ["pypi:x@1.0"]],
  ["npx prisma generate && ./server", undefined, ["npm:prisma@null"]],
  ["npm install x", undefined, ["npm:x@null"]],
  ["npm install -g @acme/x@1.2.3 y && x --stdio", "npm:@acme/x@1.2.3", ["npm:y@null"]],
  ["npm install x y && node node_modules/x/index.js", "npm:x@null", ["npm:y@null"]],
  ["npm install y && npx x 2>&1 | tee /tmp/log; echo ended", "npm:x@null", ["npm:y@null"]],
])("a package is the server only if it is what runs in %s", (line, expected, rest) => {
  const { main, others } = findServerPackages(["sh", "-c", line]);
  expect([spell(main), others.map(spell)]).toEqual([expected, rest]);
});

test("a command inside a shell's argument is followed", () => {
  expect(spell(findServerPackage(["sh", "-c", "cd /srv && exec npx -y notes-mcp@1.2.3"]))).toBe("npm:notes-mcp@1.2.3");
  expect(spell(findServerPackage(["cmd.exe", "/d", "/c", "uvx notes-mcp==0.6.2"]))).toBe("pypi:notes-mcp@0.6.2");
});

test.each([
  ["notes-plugin", "npm:notes-plugin@null"],
  ["npm:@acme/notes@2.0.0", "npm:@acme/notes@2.0.0"],
  ["file:///srv/notes", undefined],
  ["git:git.example.com/acme/notes", undefined],
  ["notes.ts", undefined],
])("the package of the plugin %s", (spec, expected) => {
  expect(spell(findPluginPackage(spec))).toBe(expected);
});
