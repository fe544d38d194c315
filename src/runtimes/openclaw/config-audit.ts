import { dirname } from "node:path";
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { type Action, UNRECORDED_VALUE } from "../../contracts/mod.ts";
import type { TextFormat } from "../reader.ts";
import { shortHash } from "../shared/records/hash.ts";
import { stringOf, stringsOf } from "../shared/records/json.ts";
import { type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { fileSource } from "../shared/stream/file-source.ts";
import { commandLine } from "../shared/tools/shell.ts";
import type { Batch } from "../source.ts";
import { OPENCLAW } from "./runtime-name.ts";
import { recordThread, SETTINGS_THREAD } from "./state/snapshot.ts";
import { pluginInstallAction, pluginToggleActions } from "./tools/administration.ts";
import { parseSetting, settingActions } from "./tools/settings.ts";

export const CONFIG_AUDIT = "config-audit";

const EVENT_TITLES = new Map<unknown, string>([
  ["config.write", "Configuration written"],
  ["config.external", "Configuration edited outside OpenClaw"],
  ["config.observe", "Configuration looks damaged"],
]);
/** OpenClaw's own bookkeeping, which it lists as changed on every write. */
const BOOKKEEPING = /^(?:plugins\.installs|meta|wizard)(?:\.|$)/;
/** OpenClaw reports this on its first write to any hand-written configuration, so it means nothing. */
const FALSE_SUSPICION = "missing-meta-before-write";
const FLAGS_WITH_VALUE = new Set(
  "--profile --log-level --container --marketplace --batch-json --batch-file --ref-provider --ref-source --ref-id".split(
    " ",
  ),
);

export const CONFIG_AUDIT_FILES: TextFormat = {
  matchesRecord: (record) => EVENT_TITLES.has(record.event) && "ts" in record,
  createSource: (file) => fileSource({ runtime: OPENCLAW, ...file }, (saved) => configAuditParser(file.path, saved)),
};

/** Reads the configuration audit, whose records are the same in the old file and in the state database. */
export function configAuditParser(path: string, saved: object | undefined): Parser {
  // Both the file and the database are one folder below the state folder.
  const session = recordThread(SETTINGS_THREAD, dirname(dirname(path)));
  const state = (saved as { time: number } | undefined) ?? { time: 0 };

  function read(record: Fields, locator: string, batch: Batch): string | undefined {
    const title = EVENT_TITLES.get(record.event);
    if (title === undefined) return SKIP_REASONS.unknown;
    state.time = parseTimestamp(record.ts) ?? state.time;
    // The first two words are Node and the script.
    const words = stringsOf(record.argv).slice(2);
    const changed = stringsOf(record.changedPaths).filter((path) => !BOOKKEEPING.test(path));
    const suspicions = stringsOf(record.suspicious).filter((suspicion) => suspicion !== FALSE_SUSPICION);
    const hasFailed = record.result === "failed" || record.result === "rejected";
    const notes = [
      words.length > 0 && `by ${commandLine(["openclaw", ...words])}`,
      changed.length > 0 && `(${changed.join(", ")})`,
      suspicions.length > 0 && `[${suspicions.join(", ")}]`,
    ];
    batch.events.push({
      kind: "record",
      session,
      // Do not hash the whole record, because migrating it to the database may mask its arguments.
      key: shortHash(JSON.stringify([state.time, record.event, record.pid, record.previousHash, record.nextHash])),
      shared: true,
      time: state.time,
      locator,
      tool: CONFIG_AUDIT,
      text: stringsOf([hasFailed ? "Configuration write failed" : title, ...notes]).join(" "),
      actions:
        hasFailed || record.event === "config.observe" ? [] : withUnexplainedChanges(commandActions(words), changed),
    });
    return undefined;
  }

  return { state, read };
}

/** The actions of an `openclaw` command. The audit records no values, so only the command line shows them. */
function commandActions(words: string[]): Action[] {
  const operands = words.filter((word, at) => !word.startsWith("--") && !FLAGS_WITH_VALUE.has(words[at - 1] ?? ""));
  const [group, verb, ...rest] = operands;
  if (group === "plugins") {
    const subject = rest.find((word) => !word.startsWith("-"));
    if (subject === undefined) return [];
    return verb === "install" ? [pluginInstallAction(subject)] : pluginToggleActions(verb, subject);
  }
  if (group !== "config" || (verb !== "set" && verb !== "unset")) return [];
  const [setting, value] = rest;
  if (setting !== undefined) return settingActions(setting, value === undefined ? undefined : parseSetting(value));
  const batch = listOf(parseSetting(words[words.indexOf("--batch-json") + 1] ?? "")).map(fieldsOf);
  return batch.flatMap((item) => settingActions(stringOf(item.path) ?? "", item.value));
}

/** Adds the changed settings that the command line does not explain. */
function withUnexplainedChanges(actions: Action[], changed: string[]): Action[] {
  const explained = actions.map((action) => (action.type === "configure" ? `${action.setting}.` : "plugins.entries."));
  const others = changed.filter(
    (path) => !explained.some((known) => known.startsWith(`${path}.`) || path.startsWith(known)),
  );
  return [...actions, ...others.flatMap((path) => settingActions(path, UNRECORDED_VALUE))];
}
