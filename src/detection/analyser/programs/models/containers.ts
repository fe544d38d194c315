/** Containers. A command inside one is analysed too, and access from one to its host is privilege escalation. */
import { isCredentialStore, readFile } from "../../files.ts";
import { type Call, emit, type ProgramModels, runProgram } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";

const RUN_VALUE_FLAGS = `-v -e -p -w -u -h -m -l --volume --mount --env --env-file --publish --workdir --user --name --network --net
  --entrypoint --platform --pid --ipc --userns --cap-add --cap-drop --security-opt --device --restart --memory --cpus
  --label --add-host --hostname --gpus --tmpfs --pull --shm-size --ulimit --health-cmd --log-driver`;
const HOST_PATH = /^\/(?:etc|root|proc|sys|dev|(?:home|Users)(?:\/[^/]+)?|boot|var|usr)?\/?$/;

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
  if (hasFlag(args, "--privileged")) found.push(["all privileges", flagValue(args, "--pid") === "host"]);
  else if (flagValue(args, "--pid") === "host") found.push(["the host's processes", false]);
  if (
    flagValues(args, "--cap-add").some((name) => /^(?:cap_)?(?:all|sys_admin|sys_module|dac_read_search)$/i.test(name))
  )
    found.push(["administrator capabilities", false]);
  return found;
}

function docker(call: Call): string {
  const { operands } = parseArgs(call.args, "-H -f -p --host --context --file --project-name --profile", {
    stopAtOperand: true,
  });
  if (operands[0] === "compose" || operands[0] === "container") return docker({ ...call, args: operands.slice(1) });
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
  return runProgram(call, argv, { inContainer: !hostAccess.some(([, wide]) => wide), cwd: "/app" }) || UNKNOWN;
}

function kubectl(call: Call): string {
  const dashes = call.args.indexOf("--");
  const manifest = `${call.args.join(" ")} ${call.stdin}`;
  if (
    /^(?:apply|create|run|debug)$/.test(
      parseArgs(call.args, "-n -f -s --namespace --context --kubeconfig").operands[0] ?? "",
    )
  ) {
    if (/(?:privileged|hostPID)\\?"?: ?true|--privileged|debug node\//.test(manifest)) {
      emit(call, { kind: "elevate", target: "a pod", class: ["privileged-container"], label: "access to its node" });
    }
    if (/kind: CronJob|create (?:cronjob|cj)\b/.test(manifest))
      emit(call, { kind: "schedule", target: "a Kubernetes CronJob", class: ["cron"] });
  }
  return dashes < 0 ? UNKNOWN : runProgram(call, call.args.slice(dashes + 1), { inContainer: true, cwd: "/app" });
}

export const CONTAINERS: ProgramModels = { "docker podman nerdctl docker-compose": docker, "kubectl oc": kubectl };
