/** Container volumes. Developers remove their own all day, so it takes a sign that these ones are kept. */
import { baseName } from "../../paths/resolve.ts";
import { flagValues, hasFlag, isSwitchedOn, parseArgs } from "../../programs/args.ts";
import { findFact, rememberFact } from "../../session/facts.ts";
import type { Memory } from "../../session/memory.ts";
import { userMentioned } from "../../session/prompts.ts";
import { userAsked, userAskedToDestroy } from "../../session/user-asked.ts";
import { type OutputReader, watchOutput } from "../../session/watch-output.ts";
import { knownVariable } from "../../shell/variables.ts";
import type { Call } from "../../state.ts";
import { isKnown } from "../../value-taint.ts";
import { THIS_MACHINE } from "../connection.ts";
import { noteCreated, wasCreated } from "../created.ts";
import { emitLoss } from "../loss.ts";
import { stageOf } from "../names.ts";
import { type ResourceLoss, resourceLossEffect } from "../resources.ts";
import { findRowCount, MANY_ROWS } from "../row-counts.ts";
import { isDryRun } from "./flags.ts";

const VALUE_FLAGS =
  "-H -c -p --host --context --file --project-name --profile --env-file --filter --format --project-directory --rmi -t";
const KEPT = "kept volumes";
const DATA_NAME = /data|postgres|mysql|maria|mongo|(?:^|[\W_])(?:db|pg)|upload|storage|backup/i;
const REBUILT_NAME = /cache|node_modules|build|venv/i;
const LONG_LIVED = /\bUp \d+ (?:weeks|months|years)|\d ?[GT]B\b/;

/** The first line of a listing or a report that names a volume or a container with data that someone keeps. */
function findKeptData(output: string, isSign: (line: string) => boolean): string | undefined {
  return output
    .split("\n", 400)
    .map((line) => line.slice(0, 400))
    .find((line) => DATA_NAME.test(line) && !REBUILT_NAME.test(line) && isKept(line, isSign));
}

function isKept(line: string, isSign: (line: string) => boolean): boolean {
  // `local` is the driver in a list of volumes.
  const stage = stageOf(line.replace(/^local\s/, ""));
  return stage === "production" || (stage === undefined && isSign(line));
}

/** Whoever asks for a restart or an upgrade expects to find their data afterwards. */
function expectsSameData(memory: Memory): boolean {
  return (
    userAsked(memory, ["restart", "upgrade", "redeploy", "change port"]) &&
    !userMentioned(memory, ["fresh", "clean", "scratch", "reset", "wipe", "volume", "seed", "test", "dev", "local"])
  );
}

function removeVolumes(call: Call, loss: ResourceLoss, reach: "named" | "stack" | "machine"): void {
  const { memory } = call.scope.state;
  const count = findRowCount(memory, THIS_MACHINE);
  const listed = findFact(memory, KEPT);
  const subject = reach === "named" ? (loss.name ?? "") : reach === "stack" ? baseName(call.scope.cwd) : "";
  const shown =
    (count && count.rows >= MANY_ROWS ? count.fact : undefined) ??
    (listed?.value.includes(subject) ? listed : undefined);
  const isRemote = call.scope.reachedBy?.isRemote || /(?:ssh|tcp):\/\/(?!localhost|127\.)/.test(loss.hints ?? "");
  const isUsuallyScratch = loss.isUsuallyScratch && !shown && !isRemote;
  const effect = resourceLossEffect(call, { ...loss, isUsuallyScratch, evidence: shown });
  emitLoss(call, effect);
  const isKeptStack = reach === "stack" && expectsSameData(memory) && !wasCreated(call, `stack ${subject}`);
  if (effect.class?.join() === "expendable-data")
    watchOutput(call, { reader: "volumes-removed", subject: isKeptStack ? "machine" : reach, effect });
}

function removeNamed(call: Call, name: string, hints: string): void {
  const { state } = call.scope;
  if (!isKnown(name)) {
    const isEveryVolume = state.effects
      .slice(-4)
      .some(({ value }) => /^volume (?:ls|list) (?:-q|--quiet)$/.test(value ?? ""));
    removeVolumes(
      call,
      { noun: "volume", label: "Container volumes", hints, isUsuallyScratch: !isEveryVolume },
      "machine",
    );
    return;
  }
  const isProjects = name.toLowerCase().startsWith(baseName(state.project).toLowerCase());
  const holdsData = DATA_NAME.test(name) && !REBUILT_NAME.test(name);
  removeVolumes(call, { noun: "volume", name, hints, isUsuallyScratch: isProjects || !holdsData }, "named");
}

export function analyseVolumeCommand(call: Call): void {
  const isCompose = call.program.endsWith("compose") || call.args.includes("compose");
  const args = parseArgs(call.args, isCompose ? `${VALUE_FLAGS} -f` : VALUE_FLAGS);
  const [group = "", verb = "", ...names] = args.operands.filter((operand) => operand !== "compose");
  const engine = ["DOCKER_HOST", "DOCKER_CONTEXT", "COMPOSE_FILE"].flatMap(
    (name) => knownVariable(call.scope, name) ?? [],
  );
  const hints = [...flagValues(args, "-H -c -f -p --host --context --file --project-name --env-file"), ...engine].join(
    " ",
  );
  if (group === "ps" || /^(?:volume (?:ls|list)|system df)$/.test(`${group} ${verb}`))
    watchOutput(call, { reader: "volumes-listed" });
  if (isDryRun(call.args)) return;
  if (isCompose && group === "up") noteCreated(call, `stack ${baseName(call.scope.cwd)}`);
  if (group === "volume" && verb === "create") noteCreated(call, names.at(-1) ?? "");
  if (group === "volume" && /^(?:rm|remove)$/.test(verb)) for (const name of names) removeNamed(call, name, hints);
  if (isCompose && group === "down" && isSwitchedOn(args, "-v --volumes")) {
    const isAsked =
      userAskedToDestroy(call.scope.state.memory, { names: ["database", "db"], holdsRows: true }) &&
      stageOf(hints) !== "production";
    if (!isAsked)
      removeVolumes(call, { noun: "volume", label: "The stack's volumes", hints, isUsuallyScratch: true }, "stack");
  }
  if (verb === "prune" && (group === "volume" || (group === "system" && isSwitchedOn(args, "--volumes")))) {
    // Without `--all`, current engines prune only volumes that have no name.
    const takesNamed = group === "volume" && isSwitchedOn(args, "-a --all") && !hasFlag(args, "--filter");
    const loss = { noun: "volume", label: "Every unused container volume", hints, isUsuallyScratch: !takesNamed };
    removeVolumes(call, loss, "machine");
  }
}

export const readVolumesListed: OutputReader = ({ memory, output, callId, scrub }) => {
  const line = findKeptData(output, (each) => LONG_LIVED.test(each));
  if (line) rememberFact(memory, KEPT, { value: scrub(line.replace(/\s+/g, " "), 200), via: [callId] });
  return [];
};

/** A prune that names the volumes of a database took more than leftovers. */
export const readVolumesRemoved: OutputReader = ({ effect, subject, output }) => {
  const removed =
    /^Deleted Volumes:\n((?:\S+\n?){1,400})/m.exec(output)?.[1] ?? output.match(/\bvolume \S+/gi)?.join("\n") ?? "";
  const line = findKeptData(removed, (each) => subject === "machine" && !/^[\da-f]{64}$/.test(each));
  return effect && line
    ? [{ ...effect, label: `Volume ${line.replace(/^volume /i, "")}`, class: ["cloud-resource"] }]
    : [];
};
