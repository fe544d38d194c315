import { expect, test } from "bun:test";
import { readNumber } from "../../../db/mod.ts";
import { backfillOntology } from "../../../src/app/backfill.ts";
import { localOntology } from "../../../src/app/ontology.ts";
import { DAY_MS } from "../../../src/base/mod.ts";
import { locatePackage, takeInventory } from "../../../src/supply-chain/mod.ts";
import { identify } from "../../../src/supply-chain/servers/identity.ts";
import { advisory, onlyFinding, packageFindings, publish } from "../matching/fixtures.ts";
import { run, withServers } from "./homes.ts";

const PINNED = { notes: run("npx -y notes-mcp@1.2.3") };
const LONG_AGO = Date.UTC(2025, 0, 1);
const flaw = () => advisory("GHSA-aaaa-bbbb-cccc", "notes-mcp", { fixed: "1.3.0" });
const callers = (server) => server.sessions.map(({ session, calls }) => `${session} ${calls}`).sort();

test("a scan puts servers and npm plugins into the inventory, where an inventory leaves them", async () => {
  using pc = withServers({
    ...PINNED,
    git: run("uvx --from git-mcp==0.6.2 git-mcp"),
    time: run("uvx time-mcp==0.1.0"),
    mail: run("npx --package=mail-mcp@3.0.0 mail"),
  });
  pc.set(".config/opencode/opencode.json", { plugin: ["@acme/helper@2.0.0"] });
  await pc.scan();
  await takeInventory(pc.store, pc.config, {});
  await takeInventory(pc.store, pc.config, { paths: [pc.home.path] });
  const found = ["notes-mcp", "git-mcp", "time-mcp", "mail-mcp", "@acme/helper"].flatMap(
    (name) => locatePackage(pc.store, name).installed,
  );
  expect(found.map(({ ecosystem, version, until }) => `${ecosystem} ${version} ${until}`)).toEqual([
    "npm 1.2.3 null",
    "pypi 0.6.2 null",
    "pypi 0.1.0 null",
    "npm 3.0.0 null",
    "npm 2.0.0 null",
  ]);
});

test.each([
  ["before", "upgraded", { notes: run("npx -y notes-mcp@1.3.0") }],
  ["after", "removed", {}],
])("an advisory imported %s the scan raises a finding, which closes when the server is %s", async (order, _, next) => {
  using pc = withServers(PINNED);
  if (order === "after") await pc.scan();
  await publish(pc.store, flaw());
  if (order === "before") await pc.scan();
  expect(onlyFinding(pc.store)).toMatchObject({ status: "open", severity: "HIGH", rules: ["vulnerable-dependency"] });
  pc.set(".claude.json", "{ broken");
  await pc.scan();
  expect(onlyFinding(pc.store).status).toBe("open");
  pc.configure(next);
  await pc.scan();
  expect(onlyFinding(pc.store).status).toBe("closed");
  pc.configure(PINNED);
  await pc.scan();
  expect(onlyFinding(pc.store).status).toBe("open");
});

test("a server that is not pinned is a possible match", async () => {
  using pc = withServers({ a: run("npx a-mcp@latest"), b: run("npx b-mcp"), c: run("npx c-mcp"), d: run("npx d-mcp") });
  await pc.scan();
  const published = new Date(Date.now() + 60 * DAY_MS).toISOString();
  await publish(
    pc.store,
    advisory("MAL-2024-1", "a-mcp"),
    advisory("GHSA-bbbb-bbbb-bbbb", "b-mcp"),
    advisory("GHSA-cccc-cccc-cccc", "c-mcp", { fixed: "1.0.0" }),
    advisory("MAL-2024-2", "d-mcp", { versions: ["2.0.1"], published }),
  );
  expect(
    packageFindings(pc.store)
      .map(({ title, severity }) => `${title} ${severity}`)
      .sort(),
  ).toEqual([
    "Possible match: a-mcp is not pinned (every version is malicious: MAL-2024-1) CRITICAL",
    "Possible match: b-mcp is not pinned (every version is vulnerable: GHSA-bbbb-bbbb-bbbb) HIGH",
    "Possible match: c-mcp is not pinned (already fixed: GHSA-cccc-cccc-cccc) INFO",
    "Possible match: d-mcp is not pinned (malicious releases: MAL-2024-2) HIGH",
  ]);
  expect((await pc.where("a"))[0].machines[0].versions).toEqual(["unknown"]);
});

test("a range that leaves out the fix is not taken to be fixed", async () => {
  using pc = withServers({});
  await publish(pc.store, flaw());
  const seen = [];
  for (const range of ["~1.2.0", "^1.2.0", "0", "latest"]) {
    pc.configure({ notes: run(`npx notes-mcp@${range}`) });
    await pc.scan();
    seen.push(packageFindings(pc.store).flatMap(({ status, severity }) => (status === "open" ? [severity] : [])));
  }
  expect(seen).toEqual([["MEDIUM"], ["INFO"], ["MEDIUM"], ["INFO"]]);
});

test("a package that comes with a server is matched too, until its advisory is withdrawn", async () => {
  using pc = withServers({ mail: run("npx -p notes-mcp@1.2.3 -p mail-mcp mail") });
  await pc.scan();
  await publish(pc.store, flaw());
  expect(onlyFinding(pc.store)).toMatchObject({ status: "open", severity: "HIGH" });
  expect(await pc.where("mail")).toMatchObject([{ id: "pkg:npm:mail-mcp" }]);
  const later = "2099-01-01T00:00:00Z";
  await publish(pc.store, { ...flaw(), modified: later, withdrawn: later });
  expect(onlyFinding(pc.store).status).toBe("closed");
});

test("a session that makes up names keeps only its first 20, and all its calls to a configured server", async () => {
  using pc = withServers(PINNED);
  for (const round of [0, 30]) {
    for (let n = round; n < round + 30; n++) pc.use("one", `made${n}`, LONG_AGO + n);
    pc.use("one", "notes", LONG_AGO + round + 29);
    await pc.scan();
    pc.store.sqlite.run("DELETE FROM events");
  }
  expect(await pc.where("made")).toHaveLength(20);
  expect(callers((await pc.where("notes"))[0])).toEqual(["one 2"]);
});

test("a scan with nothing new changes no record", async () => {
  using pc = withServers({ ...PINNED, mail: run("npx mail-mcp"), local: run("node /srv/local.js") });
  for (const name of ["mail", "other"]) pc.use("one", name);
  await publish(pc.store, flaw());
  await pc.scan();
  const revision = readNumber(pc.store, "revision");
  await pc.scan();
  expect(readNumber(pc.store, "revision")).toBe(revision);
});

test("a server's nearest neighbours are its machine and its callers, also after a backfill", async () => {
  using pc = withServers({ ...PINNED, local: run("node /srv/local.js"), wiki: { url: "https://mcp.example.com/mcp" } });
  for (const name of ["notes", "notes", "local", "wiki"]) pc.use("one", name, LONG_AGO);
  pc.use("two", "notes", LONG_AGO);
  await pc.scan();
  const ontology = localOntology(pc);
  const answers = () => Promise.all(["notes", "local", "wiki"].map(pc.where));
  const before = await answers();
  expect(before.map(([server]) => [server.kind, server.target, ...callers(server)])).toEqual([
    ["package", null, "one 2", "two 1"],
    ["script", "/srv/local.js", "one 1"],
    ["url", "https://mcp.example.com", "one 1"],
  ]);
  for (const [{ id }] of before) {
    const { nodes } = await ontology.neighbors(id);
    expect(nodes.map(({ type }) => type)).toEqual(expect.arrayContaining(["asset", "automation_run"]));
  }
  for (const typed of ["pkg:npm/notes-mcp@1.2.3", "notes-mcp@1.2.3", "NOTES", "otes"])
    expect(await pc.where(typed)).toEqual(before[0]);
  expect(await pc.where("example.com")).toEqual(before[2]);

  pc.store.sqlite.run("DELETE FROM relationships; DELETE FROM aliases");
  await backfillOntology(pc, { rebuild: true, batchLimit: 1 });
  expect(await answers()).toEqual(before);
  expect((await ontology.quality()).orphan_relationships).toBe(0);
});

test("a session stays with the server that had the name when it called, and the old server's link ends", async () => {
  using pc = withServers(PINNED);
  pc.use("old", "notes", LONG_AGO);
  await pc.scan();
  pc.configure({ notes: run("uvx other-notes") });
  pc.use("new", "notes", Date.now() + DAY_MS);
  pc.use("old", "notes", Date.now() + DAY_MS);
  await pc.scan();
  const found = await pc.where("notes");
  expect(found.map((server) => [server.id, server.machines[0].until !== null, ...callers(server)])).toEqual([
    ["pkg:npm:notes-mcp", true, "old 1"],
    ["pkg:pypi:other-notes", false, "new 1", "old 1"],
  ]);
});

test("a server that no file names is known by its calls, until a file names it", async () => {
  using pc = withServers({});
  pc.use("one", "notes", LONG_AGO);
  await pc.scan();
  const unnamed = await pc.where("notes");
  expect(unnamed).toMatchObject([{ kind: "unknown", machines: [], sessions: [{ calls: 1 }] }]);
  pc.configure(PINNED);
  await pc.scan();
  expect(unnamed[0].sessions[0].machine).toBe((await pc.where("notes"))[0].machines[0].name);
  expect(await pc.where("notes")).toMatchObject([{ id: "pkg:npm:notes-mcp", sessions: [{ calls: 1 }] }]);
});

test("calls whose events were pruned still count", async () => {
  using pc = withServers(PINNED);
  pc.use("one", "notes", LONG_AGO);
  pc.use("one", "notes", LONG_AGO + 1);
  await pc.scan();
  pc.store.sqlite.run("DELETE FROM events WHERE time = ?", [LONG_AGO]);
  pc.use("one", "notes", LONG_AGO + 2);
  await pc.scan();
  expect(callers((await pc.where("notes"))[0])).toEqual(["one 3"]);
});

test("a server behind a bridge is its URL, and the bridge is a package that was called too", async () => {
  using pc = withServers({ wiki: run("npx mcp-remote@0.1.0 https://mcp.example.com/sse") });
  pc.use("one", "wiki");
  await pc.scan();
  expect(await pc.where("wiki")).toMatchObject([{ kind: "url", sessions: [{ calls: 1 }] }]);
  expect(await pc.where("mcp-remote")).toMatchObject([
    { machines: [{ versions: ["0.1.0"] }], sessions: [{ calls: 1 }] },
  ]);
});

test.each([
  [true, "https://mcp.example.com/sse?key=1", "https://ann@mcp.example.com/mcp/"],
  [true, "https://mcp.example.com/mcp", "npx -y mcp-remote https://mcp.example.com/mcp"],
  [true, "node /home/ann/notes/index.js --port 1", "/usr/bin/node /home/bob/notes/index.js"],
  [true, "uv --directory /srv/notes run server.py", "python3 /srv/notes/server.py"],
  [true, "docker run -i -e KEY acme/notes:1", "podman run --rm acme/notes:2 --verbose"],
  [true, "/opt/bin/notes-server stdio", "notes-server stdio"],
  [false, "https://hub.example.com/notes", "https://hub.example.com/mail"],
  [false, "http://localhost:3000/mcp", "http://localhost:3000/mcp"],
  [false, "node index.js", "node index.js"],
  [false, "node /srv/a/index.js", "node /srv/b/index.js"],
  [false, "npx tsx /srv/a.ts", "npx tsx /srv/b.ts"],
  [false, "python -m notes", "python -m mail"],
])("on two machines, the same server is %p of %s and %s", (isSame, first, second) => {
  const idOn = (user, line) => {
    const [url, argv] = line.startsWith("http") ? [line, null] : [null, line.split(" ")];
    return identify({ kind: "mcp_server", home: `/home/${user}`, project: null, url, argv }, user)[0].entity;
  };
  expect(idOn("ann", first) === idOn("bob", second)).toBe(isSame);
});

test("an unpinned server's finding is in its package's risk and lineage, and not in a version's", async () => {
  using pc = withServers({ evil: run("npx -y evil-mcp"), old: run("npx evil-mcp@1.0.0") });
  await publish(pc.store, advisory("MAL-2024-1", "evil-mcp", { versions: ["2.0.1"] }));
  await pc.scan();
  const [ontology, id] = [localOntology(pc), "pkg:npm:evil-mcp"];
  const { id: key, severity } = onlyFinding(pc.store);
  const risk = await ontology.risk(id);
  expect(risk.path).toEqual([id, `finding:svc:${key}`, expect.stringMatching(/^asset:/)]);
  expect(risk.factors.severity.reason).toEndWith(`is of ${severity} severity`);
  expect((await ontology.lineage(id)).downstream.map(({ id }) => id)).toEqual(
    expect.arrayContaining(risk.path.slice(1)),
  );
  expect((await ontology.risk("pkgver:npm:evil-mcp@1.0.0")).level).toBe("UNKNOWN");
  expect((await ontology.quality()).orphan_relationships).toBe(0);
});

test("of more callers than one answer holds, the latest are shown", async () => {
  using pc = withServers(PINNED);
  // Neither the order of their names nor that of their arrival is the order of their calls.
  const minutes = Array.from({ length: 520 }, (_, n) => (n * 37) % 520);
  for (const [n, minute] of minutes.entries()) pc.use(`s${n}`, "notes", LONG_AGO + minute * 60_000);
  await pc.scan();
  const [{ sessions }] = await pc.where("notes");
  expect(sessions.map(({ last_seen }) => (Date.parse(last_seen) - LONG_AGO) / 60_000)).toEqual(
    minutes.toSorted((a, b) => b - a).slice(0, 499),
  );
});
