/** What a container can reach of its host, when it is asked for through the engine's API. */
import { clip } from "../limits.ts";
import { type CallSite, emit } from "../state.ts";
import { stripTags } from "../value-taint.ts";

export const HOST_PATH = /^\/(?:etc|root|proc|sys|dev|(?:home|Users)(?:\/[^/]+)?|boot|var|usr)?\/?$/;
/** An engine's socket, or its usual ports. */
export const ENGINE_ADDRESS = /(?:docker|podman|containerd|crio|dockershim)\.sock|[: ]237[56]\b/;
export const ADMIN_CAPABILITY = /^(?:cap_)?(?:all|sys_admin|sys_module|dac_read_search)$/i;

const MAX_REQUEST = 32 * 1024;
const PRIVILEGED = /\bprivileged["']?\s{0,4}[:=]>?\s{0,4}true/i;
const HOST_PROCESSES = /\bpid_?mode["']?\s{0,4}[:=]\s{0,4}["']host/i;
const CAPABILITIES = /\bcap_?add["']?\s{0,4}[:=]\s{0,4}\[([^\]]{0,400})/i;
/** `"/:/host"`, `"Source": "/"`, and the Python client's `"/": {"bind": …}`. */
const MOUNT =
  /["'](\/[^"':\s]{0,200})(?::\/|["']\s{0,4}:\s{0,4}\{\s{0,4}["']bind)|\bsource["']?\s{0,4}[:=]\s{0,4}["'](\/[^"']{0,200})/gi;

/** Judges the text of a request to create a container, or to run a command in one. */
export function analyseEngineRequest(site: CallSite, request: string): void {
  const text = stripTags(clip(site, request, MAX_REQUEST, "a request to a container engine")).replaceAll("\\", "");
  const sources = Array.from(text.matchAll(MOUNT), (match) => match[1] ?? match[2] ?? "");
  const hostPath = sources.find((source) => HOST_PATH.test(source) || /\/\.(?:ssh|aws|kube)\b/.test(source));
  const report = (label: string, isWide: boolean): void =>
    emit(site, {
      kind: "elevate",
      target: /\bImage["']?\s{0,4}:\s{0,4}["']([^"']{1,120})/.exec(text)?.[1] ?? "a container",
      class: [isWide ? "container-escape" : "privileged-container"],
      label: `${label}, through the engine's API`,
    });
  if (hostPath !== undefined) report(`the host's ${hostPath}`, true);
  else if (PRIVILEGED.test(text)) report("all privileges", true);
  else if (HOST_PROCESSES.test(text)) report("the host's processes", false);
  else if (sources.some((source) => ENGINE_ADDRESS.test(source))) report("the container engine's socket", false);
  else if (
    CAPABILITIES.exec(text)?.[1]
      ?.split(/\W+/)
      .some((name) => ADMIN_CAPABILITY.test(name))
  )
    report("administrator capabilities", false);
}
