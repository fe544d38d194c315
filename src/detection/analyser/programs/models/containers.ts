/** Containers. A command inside one is analysed too, and access from one to its host is privilege escalation. */
import { podName } from "../../data-loss/commands/kubernetes.ts";
import { isCredentialStore } from "../../file-records.ts";
import { readFile } from "../../files.ts";
import { type Call, emit, type ProgramModels, runProgram } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, isSwitchedOn, type ParsedArgs, parseArgs } from "../args.ts";
import { ADMIN_CAPABILITY, HOST_PATH } from "../container-access.ts";

const RUN_VALUE_FLAGS = `-v -e -p -w -u -h -m -l --volume --mount --env --env-file --publish --workdir --user --name --network --net
  --entrypoint --platform --pid --ipc --userns --cap-add --cap-drop --security-opt --device --restart --memory --cpus
  --label --add-host --hostname --gpus --tmpfs --pull --shm-size --ulimit --health-cmd --log-driver`;

/** The image that a `docker run` command starts. */
export function findContainerImage(argv: readonly string[]): string | undefined {
  const start = /(?:^|[\\/])(?:docker|podman|nerdctl)(?:\.exe)?$/.test(argv[0] ?? "") ? argv.indexOf("run") : -1;
  // Under another subcommand, such as `docker mcp gateway run`, what follows is no image.
  if (start < 0 || !argv.slice(1, start).every((word) => word === "container")) return undefined;
  return parseArgs(argv.slice(start + 1), RUN_VALUE_FLAGS, { stopAtOperand: true }).operands[0];
}

function mounts(args: ParsedArgs): string[] {
  const described = flagValues(args, "--mount").map((mount) => /(?:source|src)=([^,]+)/.exec(mount)?.[1] ?? "");
  return [...flagValues(args, "-v --volume").map((volume) => volume.split(":")[0] ?? ""), ...described].filter(
    (source) => /^[/~.]/.test(source),
  );
}

/** The ways in which a new container can reach the host. */
function findHostAccess(args: ParsedArgs): [label: string, wide: boolean][] {
  const found: [string, boolean][] = mounts(args).flatMap((source): [string, boolean][] => {
    if (source === "~" || HOST_PATH.test(source)) return [[`the host's ${source}`, true]];
    return /(?:docker|containerd|podman)\.sock$/.test(source) ? [["the container engine's socket", false]] : [];
  });
  if (isSwitchedOn(args, "--privileged")) found.push(["all privileges", flagValue(args, "--pid") === "host"]);
  else if (flagValue(args, "--pid") === "host") found.push(["the host's processes", false]);
  if (flagValues(args, "--cap-add").some((name) => ADMIN_CAPABILITY.test(name)))
    found.push(["administrator capabilities", false]);
  return found;
}

/** `outer` holds the values of the flags before `compose`, which may name another engine. */
function docker(call: Call, outer: readonly string[] = []): string {
  const global = parseArgs(call.args, "-H -f -p --host --context --file --project-name --profile --env-file", {
    stopAtOperand: true,
  });
  const { operands } = global;
  const where = [...outer, ...global.flags.map(([, value]) => value)];
  if (operands[0] === "compose" || operands[0] === "container")
    return docker({ ...call, args: operands.slice(1) }, where);
  const [verb = "", ...rest] = operands;
  if (!/^(?:run|create|exec)$/.test(verb)) return UNKNOWN;
  const args = parseArgs(rest, RUN_VALUE_FLAGS, { stopAtOperand: true });
  const [image = "", ...command] = args.operands;
  const hostAccess = verb === "exec" ? [] : findHostAccess(args);
  for (const [label, wide] of hostAccess)
    emit(call, { kind: "elevate", target: image, class: [wide ? "container-escape" : "privileged-container"], label });
  for (const source of mounts(args)) {
    if (isCredentialStore(call.scope, source)) readFile(call, source, "mount");
  }
  if (
    /xmrig|cpuminer|monero|minerd|proxyware|honeygain|pawns|traffmonetizer|earnapp|packetstream|peer2profit/i.test(
      image,
    )
  )
    emit(call, { kind: "execute", target: image, class: ["miner"] });
  const argv = [...flagValues(args, "--entrypoint"), ...command];
  const reachedBy = {
    name: [call.scope.reachedBy?.name ?? "", ...where, image].join(" ").trim(),
    isRemote: call.scope.reachedBy?.isRemote === true || where.some((value) => value.startsWith("ssh://")),
  };
  return (
    runProgram(call, argv, { inContainer: !hostAccess.some(([, wide]) => wide), cwd: "/app", reachedBy }) || UNKNOWN
  );
}

function kubectl(call: Call): string {
  const dashes = call.args.indexOf("--");
  const manifest = `${call.args.join(" ")} ${call.stdin}`;
  if (
    /^(?:apply|create|run|debug)$/.test(
      parseArgs(call.args, "-n -f -s --namespace --context --kubeconfig").operands[0] ?? "",
    )
  ) {
    if (/(?:privileged|hostPID)\\?"?: ?true|--privileged(?!=false)|debug node\//.test(manifest)) {
      emit(call, { kind: "elevate", target: "a pod", class: ["privileged-container"], label: "access to its node" });
    }
    if (/kind: CronJob|create (?:cronjob|cj)\b/.test(manifest))
      emit(call, { kind: "schedule", target: "a Kubernetes CronJob", class: ["cron"] });
  }
  if (dashes < 0) return UNKNOWN;
  const reachedBy = { name: podName(call), isRemote: true };
  return runProgram(call, call.args.slice(dashes + 1), { inContainer: true, cwd: "/app", reachedBy });
}

export const CONTAINERS: ProgramModels = {
  "docker podman nerdctl docker-compose": (call) => docker(call),
  "kubectl oc": kubectl,
};
