/** A temporary home to run install.sh in, with a fake service manager and no Bun on its PATH. */
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { formatChecksums, writeArchive } from "../../scripts/release/archive.ts";
import { HOST, ROOT } from "../../scripts/release/targets.ts";

const TOOLS = `sh awk basename cat chmod cksum cp curl cut date dirname grep gzip head id ln mkdir mktemp mv readlink rm
  rmdir sed sha256sum shasum tar tr uname wget`.split(/\s+/);

/** Logs what changes a unit, and keeps a file for each one that runs. */
const SYSTEMCTL = `#!/bin/sh
for unit; do :; done
case $2 in
  show-environment | daemon-reload) exit ;;
  is-active) [ -e "$HOME/running-$unit" ] && echo active; exit ;;
  start | enable) : >"$HOME/running-$unit" ;;
  stop | disable) rm -f "$HOME/running-$unit" ;;
esac
echo "$2 $unit" >>"$HOME/manager.log"`;

const LAUNCHCTL = `#!/bin/sh
for last; do :; done
label=$(basename "$last" .plist)
case $1 in
  print) [ "$label" = "$(id -u)" ] || [ -e "$HOME/running-$label" ]; exit ;;
  bootstrap) : >"$HOME/running-$label" ;;
  bootout) rm "$HOME/running-$label" ;;
esac
echo "$1 $label" >>"$HOME/manager.log"`;

export type Manager = "systemd" | "launchd" | "none";

export interface Result {
  code: number;
  out: string;
  err: string;
}

export class Machine {
  readonly home: string;
  readonly env: Record<string, string>;

  constructor(folder: string, manager: Manager = "systemd") {
    const bin = join(folder, "tools");
    this.home = join(folder, "a home");
    for (const path of [bin, this.home]) mkdirSync(path);
    // Makes the machine report the operating system that has this service manager.
    const uname = `#!/bin/sh\n[ "$1" = -s ] && echo ${manager === "launchd" ? "Darwin" : "Linux"} || echo ${process.arch === "x64" ? "x86_64" : "arm64"}`;
    const fakes = {
      systemd: { uname, systemctl: SYSTEMCTL },
      launchd: { uname, launchctl: LAUNCHCTL },
      none: { uname },
    };
    for (const [name, text] of Object.entries(fakes[manager])) writeFileSync(join(bin, name), text, { mode: 0o755 });
    for (const name of TOOLS) {
      const real = (name === "sh" && Bun.which("dash")) || Bun.which(name);
      if (real && !existsSync(join(bin, name))) symlinkSync(real, join(bin, name));
    }
    this.env = { PATH: bin, HOME: this.home, TMPDIR: folder };
  }

  path(...parts: string[]): string {
    return join(this.home, ...parts);
  }

  read(...parts: string[]): string {
    return readFileSync(this.path(...parts), "utf8");
  }

  /** The commands that the service manager received since the last call. */
  takeManagerCalls(): string[] {
    const lines = existsSync(this.path("manager.log")) ? this.read("manager.log").split("\n").filter(Boolean) : [];
    writeFileSync(this.path("manager.log"), "");
    return lines;
  }

  async run(...command: string[]): Promise<Result> {
    const child = Bun.spawn(command, { cwd: this.home, env: this.env, stderr: "pipe" });
    const [out, err, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return { code, out, err };
  }

  install(...words: string[]): Promise<Result> {
    return this.run("sh", join(ROOT, "install.sh"), ...words);
  }

  secops(...words: string[]): Promise<Result> {
    return this.run(this.path(".local/bin/secops"), ...words);
  }
}

export const LINUX = HOST.replace("darwin", "linux");

/** Writes SHA256SUMS beside an archive. */
export function withChecksums(archive: string): string {
  writeFileSync(join(archive, "../SHA256SUMS"), formatChecksums([[basename(archive), readFileSync(archive)]]));
  return archive;
}

/** A release whose binary is a short shell script, for tests that do not need the real one. */
export function fakeRelease(out: string, version: string, { target = LINUX, script = "" } = {}): string {
  const binary = Buffer.from(`#!/bin/sh\n[ "$1" != --version ] || { echo ${version}; exit; }\n${script}\n`);
  return withChecksums(writeArchive(out, { version, target, binary }));
}
