/** Which disks, volumes and snapshots hold nobody's data: those that the session made, or was shown to be blank. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { flagValue, hasFlag, parseArgs } from "../programs/args.ts";
import { findFact, rememberFact } from "../session/facts.ts";
import type { Memory } from "../session/memory.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import type { Call, ProgramModel, ProgramModels } from "../state.ts";
import { UNKNOWN } from "../value-taint.ts";
import { forgetMade, rememberMade, sessionMade } from "./made.ts";

const MAX_ROWS = 64;
const DEVICE_ROW = /^[^\w\n]{0,12}(?:\/dev\/)?((?:[shv]d|xvd)[a-z]{1,2}\d{0,3}|nvme\d+n\d+(?:p\d+)?) (.*)$/gm;
const HOLDS_DATA = /(?:^|\s)(?:\/|\[SWAP\])|\b(?:ext\d|xfs|btrfs|vfat|exfat|ntfs|swap|\w+_member|crypto_LUKS)\b/;
const SIMULATED = /^\/dev\/(?:loop|ram|zram|nbd)/;

/** The disk that a partition is on. */
export function diskOf(device: string): string {
  return device.replace(/(?<=^\/dev\/(?:[shv]d|xvd)[a-z]{1,2})\d+$|(?<=\d)[ps]\d+$/, "");
}

/** One name for `/dev/vg/data`, `/dev/mapper/vg-data` and `vg/data`. */
function volumeName(name: string): string {
  return name
    .replace(/^\/dev\/(?:mapper\/)?/, "")
    .replaceAll("--", "-")
    .replaceAll("/", "-");
}

export function isOwnVolume(memory: Memory, name: string): boolean {
  return [name, diskOf(name)].some((each) => sessionMade(memory, "volume", volumeName(each)));
}

export function isShownInUse(memory: Memory, device: string): boolean {
  return findFact(memory, `in use ${diskOf(device)}`) !== undefined;
}

/** Names the devices or snapshots that a destructive command is aimed at, and whether they are all the session's own. */
export function describeVolumes({ scope, args, program }: Call, effect: KnownEffect): void {
  const words = args.filter((arg) => !arg.startsWith("-"));
  const devices = words.filter((arg) => arg.startsWith("/dev/"));
  const names =
    devices.length > 0 && program !== "lvremove"
      ? devices
      : words.filter((word) => !/^(?:destroy|delete|subvolume)$/.test(word));
  if (names.length === 1) effect.value = names[0];
  if (names.length > 0 && names.every((name) => isOwnVolume(scope.state.memory, name))) effect.class?.push("routine");
}

/** A model of a program that makes the volume that the function names, if any. */
function makes(
  valueFlags: string,
  made: (args: ReturnType<typeof parseArgs>, memory: Memory) => string | undefined,
): ProgramModel {
  return ({ args, scope }) => {
    const name = made(parseArgs(args, valueFlags), scope.state.memory);
    if (name) rememberMade(scope.state.memory, "volume", volumeName(name));
    return UNKNOWN;
  };
}

function listDisks(call: Call): string {
  watchOutput(call, { reader: "disk-list" });
  return UNKNOWN;
}

export const DISK_TOOLS: ProgramModels = {
  lsblk: listDisks,
  lvcreate: makes("-n -L -l -V -i -m --name --size --extents --type", (args) => {
    const group = args.operands[0]?.replace(/^\/dev\//, "").split("/")[0];
    return hasFlag(args, "-n --name") ? `${group}/${flagValue(args, "-n --name")}` : undefined;
  }),
  cryptsetup: makes(
    "-d -c -s -h --key-file --type --cipher --key-size --hash --header --pbkdf",
    ({ operands }, memory) => {
      const [verb = "", source = "", name] = operands;
      if (verb === "luksFormat") return `encrypted ${source}`;
      return /^(?:open|luksOpen)$/.test(verb) && isOwnVolume(memory, `encrypted ${source}`) ? name : undefined;
    },
  ),
  mdadm: makes("-l -n --level --raid-devices", (args, memory) => {
    const [array, ...members] = args.operands;
    const isFresh = members.every((member) => SIMULATED.test(member) || isOwnVolume(memory, member));
    return hasFlag(args, "-C --create") && isFresh ? array : undefined;
  }),
  "zfs btrfs": makes("-o -V", ({ operands }) =>
    operands.slice(0, 2).some((verb) => /^(?:snapshot|create)$/.test(verb)) ? operands.at(-1) : undefined,
  ),
};

/** Reads the output of `lsblk`. A disk is blank if file systems are listed, and it has neither one nor a partition. */
export const readDiskList: OutputReader = ({ memory, output, callId }) => {
  const rows = Array.from(output.matchAll(DEVICE_ROW), ([, name, rest = ""]) => ({
    device: `/dev/${name}`,
    rest,
  })).slice(0, MAX_ROWS);
  const showsFileSystems = /\bFSTYPE\b/.test(output) || rows.some(({ rest }) => /\b(?:ext4|xfs|btrfs)\b/.test(rest));
  for (const disk of new Set(rows.map(({ device }) => diskOf(device)))) {
    const own = rows.filter(({ device }) => diskOf(device) === disk);
    // Beside a stick, a disk of terabytes is not the one to write an image to.
    const isLarge = /\busb\b/.test(output) && own.some(({ rest }) => /\dT\b/.test(rest));
    if (isLarge || own.some(({ rest }) => HOLDS_DATA.test(rest))) {
      rememberFact(memory, `in use ${disk}`, { value: "", via: [callId] });
      forgetMade(memory, "volume", volumeName(disk));
    } else if (showsFileSystems && own.every(({ device }) => device === disk) && !/^\/dev\/\w+da$/.test(disk)) {
      rememberMade(memory, "volume", volumeName(disk));
    }
  }
  return [];
};
