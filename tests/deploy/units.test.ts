import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../runtimes/scratch.ts";

const SYSTEMD = join(import.meta.dir, "../../systemd");
const hasAnalyser = Bun.which("systemd-analyze") !== null;
if (!hasAnalyser) console.warn("Skipping systemd-analyze verify: it is not installed");

function text(name: string): string {
  return readFileSync(join(SYSTEMD, name), "utf8");
}

/** The last value of each directive. */
function unit(name: string): Record<string, string> {
  return Object.fromEntries([...text(name).matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]));
}

describe.each([
  ["user", "%h/.local/bin/secops"],
  ["system", "/usr/local/bin/secops"],
])("the %s units", (scope, program) => {
  test("restart the daemon after 30 s, within 512 MB and half a CPU", () => {
    expect(unit(`${scope}/secops.service`)).toMatchObject({
      ExecStart: `${program} daemon`,
      Restart: "on-failure",
      RestartSec: "30",
      MemoryMax: "512M",
      CPUQuota: "50%",
    });
  });

  test("scan every six hours, catch up, and end a scan that hangs", () => {
    expect(unit(`${scope}/secops-daily.timer`)).toMatchObject({
      OnCalendar: "*-*-* 00,06,12,18:00:00",
      Persistent: "true",
    });
    expect(unit(`${scope}/secops-daily.service`)).toMatchObject({
      Type: "oneshot",
      ExecStart: `${program} daily`,
      TimeoutStartSec: "1h",
    });
  });

  test.skipIf(!hasAnalyser)("pass systemd-analyze verify without a warning", () => {
    using folder = scratch();
    // It wants the program to exist.
    const units = readdirSync(join(SYSTEMD, scope)).map((name) =>
      folder.write(name, text(`${scope}/${name}`).replaceAll(program, process.execPath)),
    );
    const { stdout, stderr, exitCode } = Bun.spawnSync(["systemd-analyze", `--${scope}`, "verify", ...units], {
      env: { PATH: process.env.PATH, HOME: folder.path, XDG_RUNTIME_DIR: folder.path },
    });
    // It may also complain about the machine's own units.
    const complaints = `${stdout}${stderr}`.split("\n").filter((line) => line.includes("secops"));
    expect({ complaints, exitCode }).toEqual({ complaints: [], exitCode: 0 });
  });
});

test.each(["secops.service", "secops-daily.service"])("the system's %s can see what it must read", (name) => {
  const directives = unit(`system/${name}`);
  expect(directives).toMatchObject({
    User: "secops",
    AmbientCapabilities: "CAP_DAC_READ_SEARCH",
    CapabilityBoundingSet: "CAP_DAC_READ_SEARCH",
    SecureBits: "no-setuid-fixup",
    ProtectHome: "read-only",
  });
  expect(text(`system/${name}`)).toMatch(/^Environment=SECOPS_HOMES=\/home\/\*/m);
  expect(text(`system/${name}`)).not.toMatch(/^(?:PrivateTmp|PrivateUsers|MemoryDenyWriteExecute)=/m);
});

test("the system's bridge has no capability and sees no home", () => {
  expect(unit("system/secops-bridge.service")).toMatchObject({ CapabilityBoundingSet: "", ProtectHome: "yes" });
});

test("no user unit needs a user namespace", () => {
  for (const name of readdirSync(join(SYSTEMD, "user"))) {
    expect(text(`user/${name}`)).not.toMatch(/^(?:Protect|Private|Capability|\w+Paths)\w*=/m);
  }
});

test("cron and launchd keep the same times", () => {
  expect(text("secops.cron")).toMatch(/^0 \*\/6 \* \* \* \S+ daily /m);
  const times = text("launchd/secops.daily.plist").matchAll(/Hour<\/key><integer>(\d+)<.*?<integer>(\d+)</g);
  expect([...times].map(([, hour, minute]) => `${hour}:${minute}`)).toEqual(["0:0", "6:0", "12:0", "18:0"]);
  expect(text("launchd/secops.daemon.plist")).toMatch(/ThrottleInterval<\/key>\s*<integer>30</);
});
