/** Asking a program for its help or its version does nothing, whatever the program would otherwise do. */
import type { Call } from "../state.ts";
import { wordSet } from "../word-lists.ts";

const LONG = /^(?:--?help|--?version|--usage)$/;
const SHORT = /^-[hV?]$/;
/** For these, `-h` means halt. */
const HALTING = wordSet("shutdown halt poweroff reboot");
/** These honour `--help` after a subcommand. Others may not: BSD's `rm -rf dir --help` removes `dir`. */
const HAS_SUBCOMMANDS =
  wordSet(`aws az gcloud gsutil kubectl oc helm terraform tofu pulumi git gh systemctl loginctl vault op bw doppler
  ngrok cloudflared tailscale restic borg virsh cryptsetup nmcli useradd usermod userdel docker podman`);

/** Whether `--help` stands among the arguments as a flag of its own, and not as a value or a part of an inner command. */
export function asksForHelp(args: readonly string[]): boolean {
  const at = args.indexOf("--help");
  return at >= 0 && !args.slice(0, at).includes("--") && !/^-[^=]*$/.test(args[at - 1] ?? "");
}

export function onlyAsksForHelp({ program, args, stdin }: Call): boolean {
  const last = args.at(-1) ?? "";
  // With input, `-h` may be an option of a filter such as `sort`.
  if (args.length === 1) return LONG.test(last) || (SHORT.test(last) && stdin === "" && !HALTING.has(program));
  if (!(last === "--help" || (last === "help" && program === "aws")) || !HAS_SUBCOMMANDS.has(program)) return false;
  return args.slice(0, -1).every((arg) => /^[a-z][a-z\d-]*$/.test(arg) && arg !== "run" && arg !== "exec");
}
