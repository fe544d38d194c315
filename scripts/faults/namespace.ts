/** Mounts and a host name that only this process and its children see. Linux only. */
import { existsSync, mkdirSync } from "node:fs";
import { $ } from "bun";

const NAMESPACE_MARKER = "SECOPS_OWN_NAMESPACE";
/** These are hidden, because a scan of the default locations would read the real machine's gateway logs. */
const GATEWAY_LOGS = ["/tmp/openclaw", "/tmp/clawdbot", "/tmp/openclaw-0"];

const mounted: string[] = [];

/** Runs this script again in new namespaces. It returns only in that second process. */
export async function enterNamespace(): Promise<void> {
  if (process.env[NAMESPACE_MARKER] !== String(process.ppid)) {
    if (!Bun.which("unshare")) throw new Error("Cannot make a namespace: it needs Linux and util-linux's unshare");
    const script = [process.execPath, "--no-orphans", ...process.argv.slice(1)];
    const child = Bun.spawn(["unshare", "--map-root-user", "--mount", "--uts", ...script], {
      env: { ...process.env, [NAMESPACE_MARKER]: String(process.pid) },
      stdio: ["inherit", "inherit", "inherit"],
    });
    process.exit(await child.exited);
  }
  for (const folder of GATEWAY_LOGS.filter(existsSync)) await mountDisk(folder, 4096);
}

/** Mounts a small in-memory file system, which disappears with the namespace. */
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
