/** Mounts and a host name that only this process and its children see. Linux only. */
import { existsSync, mkdirSync } from "node:fs";
import { $ } from "bun";

const INSIDE = "SECOPS_OWN_NAMESPACE";
/** A scan of the usual places would read the machine's real gateway logs. */
const GATEWAY_LOGS = ["/tmp/openclaw", "/tmp/clawdbot", "/tmp/openclaw-0"];

const mounted: string[] = [];

/** Starts this script again in namespaces of its own, and returns only there. */
export async function enterNamespace(): Promise<void> {
  if (process.env[INSIDE] !== String(process.ppid)) {
    if (!Bun.which("unshare")) throw new Error("Cannot make a namespace: it needs Linux and util-linux's unshare");
    const script = [process.execPath, "--no-orphans", ...process.argv.slice(1)];
    const child = Bun.spawn(["unshare", "--map-root-user", "--mount", "--uts", ...script], {
      env: { ...process.env, [INSIDE]: String(process.pid) },
      stdio: ["inherit", "inherit", "inherit"],
    });
    process.exit(await child.exited);
  }
  for (const folder of GATEWAY_LOGS.filter(existsSync)) await mountDisk(folder, 4096);
}

/** A small file system in memory, which ends with the namespace. */
export async function mountDisk(folder: string, bytes: number): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await $`mount -t tmpfs -o size=${bytes},mode=700 tmpfs ${folder}`;
  mounted.push(folder);
}

export async function unmountDisks(): Promise<void> {
  for (const folder of mounted.splice(0)) await $`umount --lazy ${folder}`;
}

export async function resizeDisk(folder: string, bytes: number): Promise<void> {
  await $`mount --options-mode ignore -o remount,size=${bytes} ${folder}`.quiet();
}
