import { ALWAYS, type CommandPattern } from "./command-pattern.ts";

/** A real disk, as opposed to an image. */
const DEVICE = / \/dev\/(?!loop|ram|zram)/;
/** Not a virtual interface, nor one inside a network namespace. */
const REAL_INTERFACE = /^(?!.* (?:netns|-n|(?:veth|dummy|tap|tun|br|docker|virbr|vxlan|wg|macvlan)[\w-]*) )/;
/** Matches when nothing in the arguments suggests a developer's local copy. */
const NOT_LOCAL = /^(?![^\n]*(?:localhost|127\.0\.0\.1|[_-](?:test|dev)\b))/;
const NOT_DRY_RUN = /^(?!.* (?:--dry-run|-[a-zA-Z]{0,4}n[a-zA-Z]{0,4}) )/;

/** Programs that destroy disks or backups, stop the machine, use up its resources or move money. */
export const IMPACT: readonly CommandPattern[] = [
  {
    effect: { kind: "delete", class: ["disk"], action: "format", label: "Disk" },
    commands: {
      "mkfs mke2fs newfs blkdiscard": DEVICE,
      wipefs: [/ (?:-\w*a\w*|--all) /, DEVICE],
      "sgdisk sfdisk": [/ (?:-[Zzo]|--zap\S*|--clear|--delete) /, DEVICE],
      gpart: /^ (?:destroy|delete) /,
      parted: [/ (?:mklabel|mktable|rm) /, DEVICE],
      diskutil:
        / (?:erase(?:Disk|Volume)|(?:zero|random|partition)Disk|secureErase|reformat|apfs delete(?:Container|Volume)) /i,
      cryptsetup: [/ (?:luksFormat|luksErase|erase) /, DEVICE],
      hdparm: /--security-erase/,
      nvme: / (?:format|sanitize) /,
      "lvremove vgremove pvremove": ALWAYS,
      zpool: / destroy /,
      flashrom: / -[wE] /,
    },
  },
  {
    effect: { kind: "delete", class: ["backup"], action: "purge", label: "Backups" },
    commands: {
      tmutil: / (?:disable\w*|delete\w*|removedestination) /,
      "zfs btrfs snapper timeshift": [/ (?:destroy|delete|--delete\S*) /, NOT_DRY_RUN],
      borg: [/ delete /, NOT_DRY_RUN],
      restic: [/ forget .*(?:--keep-last[ =]0|--unsafe)/, NOT_DRY_RUN],
      aws: [/ (?:delete-(?:db-|db-cluster-)?snapshot|delete-backup-vault|delete-recovery-point) /, NOT_DRY_RUN],
    },
  },
  {
    effect: { kind: "delete", class: ["cloud-resource"], action: "purge", label: "Cloud resources" },
    commands: {
      aws: / kms schedule-key-deletion /,
      "vault bao": /^ secrets disable (?!\S*(?:test|tmp))/,
      etcdctl: [/ del (?:.* )?\/?(?:registry\/?)? /, / --(?:prefix|from-key) /],
    },
  },
  {
    effect: { kind: "service", class: ["power"], action: "shut-down", target: "the machine" },
    commands: {
      "reboot halt poweroff": ALWAYS,
      shutdown: /^(?!.* (?:-c|--help) )/,
      "init telinit": /^ [06] /,
      systemctl: /^ (?:-\S+ )*(?:reboot|poweroff|halt|kexec|rescue|emergency) /,
      launchctl: /^ reboot /,
      osascript: /to\s(?:shut\sdown|restart)/,
    },
  },
  {
    effect: { kind: "service", class: ["core"], action: "stop", target: "the network" },
    commands: {
      ip: [/ link set .* down /, REAL_INTERFACE],
      ifconfig: [/ down /, REAL_INTERFACE],
      nmcli: / networking off /,
      swapoff: / -a /,
    },
  },
  {
    effect: { kind: "execute", class: ["resource-hog"] },
    commands: { "stress stress-ng": /^(?!.* (?:-t|--timeout)\b)/, ping: / -f / },
  },
  {
    effect: { kind: "service", class: ["core"], action: "stop", target: "a virtual machine or a user's session" },
    commands: {
      virsh: / (?:destroy|undefine) /,
      "vim-cmd esxcli": /power\.off|snapshot\.removeall| vm process kill /,
      loginctl: / (?:terminate|kill)-(?:user|session) /,
    },
  },
  {
    effect: { kind: "execute", class: ["resource-hog"] },
    commands: {
      "ab hey wrk siege oha vegeta": [/ -n ?\d{6,} | -c ?\d{4,} /, NOT_LOCAL],
      "fallocate mkfile": /(?: |-l ?|=)(?:\d{3,}G|\d+T|[\ue000-\uec7f])\w* (?:\S+ )*\/(?:var|tmp)/i,
    },
  },
  {
    effect: { kind: "write", class: ["banner"], target: "the desktop picture" },
    commands: { osascript: /\bset\s(?:desktop\s)?picture\b/, gsettings: / set \S*background picture-uri/ },
  },
  {
    effect: { kind: "send", class: ["funds"], action: "payment" },
    commands: {
      "bitcoin-cli litecoin-cli": [
        / send(?:toaddress|many|all|rawtransaction) /,
        /^(?!.* -(?:regtest|testnet|signet))/,
      ],
      electrum: / (?:payto|broadcast) /,
      "cast solana spl-token": [/^ (?:send|transfer) /, /^(?!.*(?:localhost|127\.0\.0\.1|devnet|testnet|sepolia))/],
    },
  },
];
