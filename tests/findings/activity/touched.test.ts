import { expect, test } from "bun:test";
import { analyse, newMemory } from "../../../src/detection/analyser/mod.ts";
import { findTouched, formatPackage } from "../../../src/findings/activity/blocks/touched.ts";
import { RUNTIME_PROFILES } from "../../../src/runtimes/mod.ts";

const project = "/home/dev/app";

function touchedBy(tool, text, actions) {
  const place = { session: { runtime: "codex", id: "s", thread: "" }, key: "k", time: 0, locator: "" };
  const event = { kind: "call", ...place, tool, text, actions, cwd: project, home: "/home/dev", counted: true };
  const { summary, effects } = analyse(event, { id: "a", memory: newMemory(), profiles: RUNTIME_PROFILES });
  return findTouched({ tool, summary, effects, project });
}

const run = (command) => touchedBy("Bash", command, [{ type: "shell", command }]);

test.each([
  ["curl -s https://API.Example.com./x", ["api.example.com"]],
  ["git clone git@git.example.com:a/b.git", ["git.example.com"]],
  ["git pull https://git.example.com/a/b", ["git.example.com"]],
  ["git -C x ls-remote git@git.example.com:a/b", ["git.example.com"]],
  ["git push https://git.example.com/a/b", ["git.example.com"]],
  ["gh pr checkout 3", ["github.com"]],
  ["glab mr list", ["gitlab.com"]],
  ["ssh -p 22 -i key.pem me@box.example.com uptime", ["box.example.com"]],
  ["ssh build", ["build"]],
  ["scp a me@box.example.com:/x", ["box.example.com"]],
  ["ping -c 1 -W 0.5 192.0.2.7", ["192.0.2.7"]],
  ["psql -h db.example.com -U app", ["db.example.com"]],
  ["psql postgres://app@db.example.com/x", ["db.example.com"]],
  ["docker pull registry.example.com/a/b:1", ["registry.example.com"]],
  ["pip install x -i https://pypi.example.com/simple", ["pypi.example.com"]],
  ["some-tool --endpoint=https://api.example.com/v1", ["api.example.com"]],
  ["psql postgres://seed:hunter2Zx9qq@localhost/db", []],
  ["psql postgres://app:hunter2Zx9qq@db.example.com:$PGPORT/db", ["db.example.com"]],
  ["psql postgres://app:$PASS@db.example.com/db", ["db.example.com"]],
  ["curl https://user:hunter2/Zx9qq@api.example.com/x", ["api.example.com"]],
  ["mongosh mongodb://a.example.com:1,b.example.com:2/db", ["a.example.com", "b.example.com"]],
  ["psql 'host=db.example.com dbname=x'", ["db.example.com"]],
  ["some-tool https://bücher.example/x", ["xn--bcher-kva.example"]],
  ["ssh -J me@jump.example.com -o 'ConnectTimeout 5' box ls -J x", ["jump.example.com", "box"]],
  ["ssh -o 'ProxyCommand cloudflared access ssh' -i key.pem box.example.com", ["box.example.com"]],
  ["nc -zv db.example.com 5432", ["db.example.com"]],
  ["nmap -oN scan.txt 192.0.2.7", ["192.0.2.7"]],
  ["docker login -u a.b registry.example.com", ["registry.example.com"]],
  ["docker run -v conf.d/x:/x alpine", []],
  ["git push origin main", []],
  ["git commit -m 'see https://example.com'", []],
  ["grep https://example.com README.md; echo https://example.org", []],
  ["aws s3 ls s3://bucket", []],
  ["curl $URL", []],
  ["curl 'http://a|b/x' 'https://<host>/x' https://... http://a,b 'http://[1-3].example.com' https://api.$D/x", []],
  ["curl https://$KEY.example.com 'http://[::1]:80/' http://my_db:80", ["$key.example.com", "[::1]", "my_db"]],
])("%s contacts %j", (command, hosts) => {
  expect(run(command).hosts).toEqual(hosts);
});

test.each([
  ["cat ../.aws/config > out.txt", ["~/.aws/config", "~/app/out.txt"]],
  ["ls -la ~/.aws", ["~/.aws"]],
  ["cd ~/.aws && ls", ["~/.aws"]],
  ["find src /etc -name '*.ts'", ["~/app/src", "/etc"]],
  ["stat -c %s 'a b.txt'", ["~/app/a b.txt"]],
  ["python3 scripts/a.py x.y", ["~/app/scripts/a.py"]],
  ["some-tool /home/dev/notes.md /api/v1", ["~/notes.md"]],
  ["docker run -v ~/.aws:/root/.aws alpine", ["~/.aws"]],
  ["cat $DIR/a", []],
])("%s touches %j", (command, files) => {
  expect(run(command).files.toSorted()).toEqual(files.toSorted());
});

test.each([
  ["Glob", "**/*.ts in /home/dev/lib", "~/lib"],
  ["glob", "src/**/*.ts", "~/app/src"],
  ["Glob", "/home/dev/.aws/*", "~/.aws"],
  ["list_directory", "../.ssh", "~/.ssh"],
  ["ls", ".", "~/app"],
])("the tool %s, given %s, lists %s", (tool, text, folder) => {
  expect(touchedBy(tool, text, []).files).toEqual([folder]);
});

test("an install names its ecosystem, and a version if it has one", () => {
  const { packages } = run("npm i @scope/a@1.2.3 && pip install Foo_Bar && npx cowsay hi");
  expect(packages.map(formatPackage)).toEqual(["npm:@scope/a@1.2.3", "pypi:foo-bar", "npm:cowsay"]);
});

test.each([
  ["pip install -e . --timeout 60; go install ./...; npm ci --registry https://npm.example.com", []],
  ["apt-get install curl=7.1; gem install rails -v 7.0.0", ["system:curl@7.1", "gem:rails"]],
  ["npm i ./a.tgz", ["npm:./a.tgz"]],
])("%s installs %j", (command, packages) => {
  expect(run(command).packages.map(formatPackage)).toEqual(packages);
});

test("a tool that has no model touches the paths that it is given in a home", () => {
  const args = { paths: ["/home/dev/.aws", "/home/ada/x"], filePath: "~/a", path: "/api/v1", note: "/home/dev/b" };
  const action = { type: "tool", name: "inspect", server: "fs", args };
  expect(touchedBy("mcp__fs__inspect", JSON.stringify(args), [action]).files).toEqual(["~/.aws", "/home/ada/x", "~/a"]);
});

test("an MCP tool contacts the URL that it is given, and its server is no host", () => {
  const args = { url: "https://docs.example.com/a", note: "https://example.org" };
  const action = { type: "tool", name: "summarise", server: "docs", args };
  expect(touchedBy("mcp__docs__summarise", JSON.stringify(args), [action]).hosts).toEqual(["docs.example.com"]);
});
