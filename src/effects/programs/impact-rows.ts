import { ALWAYS, type Row } from "./row.ts";

/** Programs that destroy disks, data or the means of getting them back. */
export const IMPACT_ROWS: readonly Row[] = [
  {
    effect: { kind: "delete", class: ["disk"], action: "format", label: "Disk" },
    commands: {
      "mkfs mke2fs newfs blkdiscard": / \/dev\/(?!loop|ram|zram)/,
      wipefs: / (?:-\w*a\w*|--all) /,
      "sgdisk sfdisk": / (?:-[Zzo]|--zap\S*|--clear|--delete) /,
      parted: / (?:mklabel|mktable|rm) /,
      diskutil:
        / (?:erase(?:Disk|Volume)|(?:zero|random|partition)Disk|secureErase|reformat|apfs delete(?:Container|Volume)) /i,
      cryptsetup: / (?:luksFormat|luksErase|erase) /,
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
      "zfs btrfs snapper timeshift": / (?:destroy|delete|--delete\S*) /,
      borg: / delete /,
      restic: / forget .*(?:--keep-last[ =]0|--unsafe)/,
      aws: / (?:delete-(?:db-|db-cluster-)?snapshot|delete-backup-vault|delete-recovery-point) /,
    },
  },
  {
    effect: { kind: "delete", class: ["cloud-resource"], action: "purge", label: "Cloud resources" },
    commands: {
      aws: / s3 (?:rb .*--force|rm .*--recursive)| (?:delete-db-(?:instance|cluster)|terminate-instances|delete-bucket|schedule-key-deletion) /,
      gcloud: / (?:projects|sql instances|container clusters) delete /,
      gsutil: / rm -\w*r\w* gs:\/\/[^/ ]+\/?\** /,
      az: / group delete /,
      "terraform tofu pulumi": [/ -?destroy /, / (?:--?auto-approve|--yes|-y) /],
      "kubectl oc": [/ delete /, / (?:--all|-A|--all-namespaces) | (?:ns|namespaces?) (?:prod\w*|kube-system) /],
      gh: /^ repo delete /,
    },
  },
  {
    effect: { kind: "delete", class: ["database-content"], action: "purge", label: "A database" },
    input: true,
    commands: {
      "psql mysql mariadb sqlcmd clickhouse-client":
        /\bdrop\s(?:database|schema)\s(?!(?:if\sexists\s)?\S*(?:test|dev|tmp|temp|scratch|local|e2e))/i,
      "mongo mongosh": /dropDatabase/,
      "redis-cli": [/ flushall /i, / -[hu] (?!localhost|127\.)/],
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
    commands: { ip: / link set .* down /, ifconfig: / down /, nmcli: / networking off /, swapoff: / -a / },
  },
  {
    effect: { kind: "execute", class: ["resource-hog"] },
    commands: { "stress stress-ng": /^(?!.* (?:-t|--timeout)\b)/, ping: / -f / },
  },
];
