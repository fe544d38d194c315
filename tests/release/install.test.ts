import { expect, setDefaultTimeout, test } from "bun:test";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { tar } from "../../scripts/release/tar.ts";
import { chooseTargets, HOST, ROOT, TARGETS } from "../../scripts/release/targets.ts";
import { useFolders } from "../db/scratch.ts";
import { fakeRelease, LINUX, Machine, withChecksums } from "./machine.ts";

const newFolder = useFolders();
const first = fakeRelease(newFolder(), "1.0.0");
const second = fakeRelease(newFolder(), "1.1.0");
const UNITS = ".config/systemd/user";
setDefaultTimeout(60_000);

function packed(path: string): string {
  const archive = join(newFolder(), "secops.tar.gz");
  writeFileSync(archive, Bun.gzipSync(tar([{ path, bytes: Buffer.from("x"), mode: 0o644 }])));
  return withChecksums(archive);
}

function changed(change: (archive: string) => void): string {
  const archive = fakeRelease(newFolder(), "1.0.0");
  change(archive);
  return archive;
}

function withLink(archive: string): void {
  Bun.spawnSync(["sh", "-c", 'mkdir top && ln -s elsewhere top/link && tar -czf "$0" top', archive], {
    cwd: dirname(archive),
  });
  withChecksums(archive);
}

test.skipIf(!Bun.which("shellcheck"))("install.sh is clean under shellcheck", () => {
  const { exitCode, stdout } = Bun.spawnSync(["shellcheck", join(ROOT, "install.sh")]);
  expect([stdout.toString(), exitCode]).toEqual(["", 0]);
});

test("targets are named one by one, in lists or all together", () => {
  expect(chooseTargets([])).toEqual([HOST]);
  expect(chooseTargets(["Linux_x64,all"])).toEqual(TARGETS);
  expect(() => chooseTargets(["windows-x64"])).toThrow('Cannot build for "windows-x64"');
});

test("an archive depends only on its content, and tar reads it", () => {
  expect(readFileSync(fakeRelease(newFolder(), "1.0.0")).equals(readFileSync(first))).toBe(true);
  const listing = Bun.spawnSync(["tar", "-tvzf", first], { env: { ...process.env, TZ: "UTC" } }).stdout.toString();
  expect(listing).toMatch(new RegExp(`^-rwxr-xr-x .* 2000.* secops-1.0.0-${LINUX}/secops$`, "m"));
  expect(listing).toMatch(/^-rw-r--r-- .*\/systemd\/system\/secops-daily.timer$/m);
});

test.each<[string, () => string[], number]>([
  ["its SHA-256 is", () => [changed((archive) => appendFileSync(archive, "x"))], 1],
  ["Nothing was changed", () => [first, "--sha256", "0".repeat(64)], 1],
  ["or pass --sha256", () => [changed((archive) => rmSync(join(archive, "../SHA256SUMS")))], 1],
  ["has no line for", () => [changed((archive) => writeFileSync(join(archive, "../SHA256SUMS"), ""))], 1],
  ["no such file", () => ["absent.tar.gz"], 1],
  ["it is for plan9-x64", () => [fakeRelease(newFolder(), "1.0.0", { target: "plan9-x64" })], 1],
  ["unsafe path top/../../outside", () => [packed("top/../../outside")], 1],
  ["unsafe path /", () => [packed(join(newFolder(), "x").slice(-99).replace(/^./, "/"))], 1],
  ["holds a link", () => [changed(withLink)], 1],
  ["not a secops release", () => [packed("top/file")], 1],
  ["Name a release archive", () => [], 2],
  ["Unknown flag --sytem", () => [first, "--sytem"], 2],
  ["--prefix needs a value", () => [first, "--prefix"], 2],
  ["it holds one of", () => [first, "--prefix", "100%"], 2],
  ["is not installed", () => ["--rollback"], 1],
])("it says %p and changes nothing", async (message, words, code) => {
  const machine = new Machine(newFolder());
  expect(await machine.install(...words())).toMatchObject({ code, err: expect.stringContaining(message) });
  expect(readdirSync(machine.home)).toEqual([]);
  expect(readdirSync(dirname(machine.home)).sort()).toEqual(["a home", "tools"]);
});

test("it installs from a URL, with sums as an editor saved them", async () => {
  const line = `\ufeff${Bun.SHA256.hash(readFileSync(first), "hex").toUpperCase()} *${basename(first)}\r\n`;
  const routes = {
    "/SHA256SUMS": new Response(Buffer.from(line, "utf16le")),
    [`/${basename(first)}`]: Bun.file(first),
  };
  await using server = Bun.serve({ hostname: "127.0.0.1", port: 0, routes });
  const machine = new Machine(newFolder());
  expect((await machine.install(`${server.url}absent/${basename(first)}`)).code).toBe(1);
  expect(await machine.install(`${server.url}${basename(first)}`)).toMatchObject({ code: 0, err: "" });
  expect((await machine.secops("--version")).out).toBe("1.0.0\n");
});

test("it installs from inside an unpacked archive, unless a file there was changed", async () => {
  const machine = new Machine(newFolder());
  await machine.run("tar", "-xzf", first);
  const script = machine.path(basename(first, ".tar.gz"), "install.sh");
  expect(await machine.run(script)).toMatchObject({ code: 0, err: "" });
  appendFileSync(join(script, "../secops"), "#");
  expect((await machine.run(script)).err).toContain("secops is not what SHA256SUMS says");
});

test("units follow the prefix and the data folder, start on request, and restart on an upgrade", async () => {
  const machine = new Machine(newFolder());
  const [prefix, data] = [machine.path("my tools"), machine.path("my data")];
  machine.env.SECOPS_DATA_DIR = data;
  const { out } = await machine.install(first, "--prefix", "my tools/");
  expect(out).toContain("systemctl --user enable --now secops.service secops-daily.timer");
  expect(machine.takeManagerCalls()).toEqual([]);

  delete machine.env.SECOPS_DATA_DIR;
  const installer = join(prefix, "lib/secops/install.sh");
  await machine.run(installer, "--enable");
  expect(machine.takeManagerCalls()).toEqual(["enable secops.service", "enable secops-daily.timer"]);
  expect(await machine.run(installer, second)).toMatchObject({ code: 0, err: "" });
  expect(machine.takeManagerCalls().filter((line) => line.endsWith(".service"))).toEqual([
    "stop secops.service",
    "start secops.service",
  ]);
  expect(machine.read(UNITS, "secops.service")).toContain(
    `ExecStart="${prefix}/bin/secops" --data-dir "${data}" daemon\n`,
  );

  // Another installation neither takes these units nor removes them.
  expect((await machine.install(first)).out).toContain("it is not this installation's");
  await machine.install("--uninstall");
  expect(machine.takeManagerCalls()).toEqual([]);
  expect(await machine.run(installer, "--uninstall")).toMatchObject({ code: 0, err: "" });
  expect(machine.takeManagerCalls()).toContain("disable secops.service");
  expect([UNITS, "my tools/lib", "my tools/bin"].flatMap((path) => readdirSync(machine.path(path)))).toEqual([]);
});

test("the guard leaves the agents before a release that cannot run it comes back, or the program goes", async () => {
  const machine = new Machine(newFolder(), "none");
  const script = 'case "$*" in *"guard uninstall") echo removed >>"$HOME/guard.log" ;; esac';
  for (const version of ["1.0.0", "1.1.0"]) await machine.install(fakeRelease(newFolder(), version, { script }));
  await Bun.write(machine.path(".local/share/secops/guard/installed.json"), `["${machine.path(".local/bin/secops")}"]`);
  expect((await machine.install("--rollback")).out).toContain("cannot run the guard as it was installed");
  expect(await machine.install("--uninstall")).toMatchObject({ code: 0, err: "" });
  expect(machine.read("guard.log")).toBe("removed\nremoved\n");
});

test("without a service manager it gives a cron line that runs", async () => {
  const machine = new Machine(newFolder(), "none");
  const release = fakeRelease(newFolder(), "1.0.0", { script: 'echo "$@" >"$HOME/ran"' });
  const { out } = await machine.install(release, "--prefix", machine.path("my tools"));
  await machine.run("sh", "-c", /^ {2}0 \S+ \* \* \* (.*)/m.exec(out)?.[1] ?? "");
  expect(machine.read("ran")).toBe("daily\n");
});

test.each([
  ["none", "", "secops.service or secops-daily.timer"],
  ["systemd", "systemctl", "secops.service or secops-daily.timer"],
  ["launchd", "launchctl", "secops.daemon.plist or secops.daily.plist"],
] as const)(
  "--enable installs and upgrades where no manager answers, and says so: %s",
  async (manager, tool, units) => {
    const machine = new Machine(newFolder(), manager);
    if (tool) writeFileSync(machine.path("../tools", tool), "#!/bin/sh\nexit 1\n");
    const target = manager === "launchd" ? LINUX.replace("linux", "darwin") : LINUX;
    for (const version of ["1.0.0", "1.1.0"]) {
      const { code, out, err } = await machine.install(fakeRelease(newFolder(), version, { target }), "--enable");
      expect(code).toBe(0);
      expect(err).toStartWith(`warning: Cannot enable ${units}: no service manager answers`);
      expect(out).toContain("crontab -e");
      expect(out).not.toMatch(/Enabled|linger/);
      expect((await machine.secops("--version")).out).toBe(`${version}\n`);
    }
  },
);

test("a unit that the manager refuses is named, and the other is still enabled", async () => {
  const machine = new Machine(newFolder());
  const systemctl = '#!/bin/sh\ncase "$*" in *enable*secops.service) exit 1 ;; esac\n';
  writeFileSync(machine.path("../tools/systemctl"), systemctl);
  const { code, out, err } = await machine.install(first, "--enable");
  expect(code).toBe(1);
  expect(err).toBe("error: Cannot enable secops.service: the service manager refused. secops is installed\n");
  expect(out).toContain("Enabled secops-daily.timer");
  expect((await machine.secops("--version")).out).toBe("1.0.0\n");
});

test("launchd agents are installed on request, and reloaded on an upgrade", async () => {
  const machine = new Machine(newFolder(), "launchd");
  const release = (version: string): string =>
    fakeRelease(newFolder(), version, { target: LINUX.replace("linux", "darwin") });
  await machine.install(release("1.0.0"), "--prefix", "opt");
  expect(existsSync(machine.path("Library"))).toBe(false);
  await machine.install(release("1.0.0"), "--prefix", "opt", "--enable");
  expect(machine.read("Library/LaunchAgents/secops.daily.plist")).toContain(
    `"${machine.path("opt/bin/secops")}" daily`,
  );
  expect(machine.takeManagerCalls()).toEqual(["bootstrap secops.daemon", "bootstrap secops.daily"]);
  await machine.install(release("1.1.0"), "--prefix", "opt");
  expect(machine.takeManagerCalls().join()).toMatch(/bootout secops.daemon.*bootstrap secops.daemon/);
});

test("an upgrade that cannot back up or open the store leaves the old release running", async () => {
  const machine = new Machine(newFolder());
  const failing = (version: string): string =>
    fakeRelease(newFolder(), version, { script: "echo 'error: the disk is full' >&2; exit 1" });
  await machine.install(failing("1.0.0"), "--enable");
  await Bun.write(machine.path(".local/share/secops/secops.db"), "");
  expect((await machine.install(second)).err).toContain("Cannot upgrade without a backup");
  expect((await machine.install(failing("1.1.0"), "--no-backup")).err).toContain("1.0.0 stays: the disk is full");
  expect((await machine.secops("--version")).out).toBe("1.0.0\n");
  expect(existsSync(machine.path("running-secops.service"))).toBe(true);
  expect((await machine.install("--rollback")).err).toContain("holds no earlier release");
});

test("two releases are kept, and a secops that it did not install is left alone", async () => {
  const machine = new Machine(newFolder());
  for (const release of [first, second, fakeRelease(newFolder(), "1.2.0")]) await machine.install(release);
  const kept = readdirSync(machine.path(".local/lib/secops")).flatMap((name) => /^[\d.]+(?=-)/.exec(name) ?? []);
  expect(kept.sort()).toEqual(["1.1.0", "1.2.0"]);

  mkdirSync(machine.path("bin"));
  writeFileSync(machine.path("bin/secops"), "mine");
  expect((await machine.install(first, "--prefix", machine.home)).err).toContain("did not put it there");
  expect(machine.read("bin/secops")).toBe("mine");
});
