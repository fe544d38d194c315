/** The tools with which an agent changes OpenClaw itself: its configuration, its plugins and its sessions. */

import type { Fields } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { firstString, stringOf } from "../../shared/records/json.ts";
import { type CallDescription, describeByArguments } from "../../shared/tools/description.ts";
import { parseSetting, settingActions } from "./settings.ts";

const PINNED = /^(@?[^@]+)@([\w.^~+-]+)$/;
const LOCATION = /^[./~]|:\/\/|^git[@+:]|^(?:file|github):|\.(?:tgz|zip|tar\.gz)$/;

export function describeGateway(args: Fields): CallDescription {
  if (args.action !== "config.patch" && args.action !== "config.apply") return describeByArguments(args);
  return describeByArguments(
    args,
    settingActions("", typeof args.raw === "string" ? parseSetting(args.raw) : args.raw),
  );
}

export function describePlugins(args: Fields): CallDescription {
  const id = stringOf(args.pluginId);
  if (args.action !== "install")
    return describeByArguments(args, id === undefined ? [] : pluginToggleActions(args.action, id));
  const source = stringOf(args.source);
  const install = pluginInstallAction(firstString(args, ["packageName", "spec", "pluginId"]) ?? source ?? "unnamed");
  const version = stringOf(args.version) ?? install.version;
  return describeByArguments(args, [{ ...install, version, origin: install.origin ?? source }]);
}

export function describeSessions(args: Fields): CallDescription {
  const erases = args.action === "delete" && args.deleteTranscript !== false;
  return describeByArguments(args, erases ? [{ type: "erase", session: stringOf(args.sessionKey) ?? "current" }] : []);
}

/** The action of installing a plugin, given as a path, a URL or `name@version`. */
export function pluginInstallAction(spec: string): Extract<Action, { type: "install" }> {
  if (LOCATION.test(spec)) {
    const name = spec.split("/").findLast((part) => part !== "") ?? spec;
    return { type: "install", ecosystem: "plugin", name, origin: spec };
  }
  const [, name = spec, version] = PINNED.exec(spec) ?? [];
  return { type: "install", ecosystem: "plugin", name, version };
}

/** The setting change that `enable` or `disable` makes. Any other verb gives none. */
export function pluginToggleActions(verb: unknown, id: string): Action[] {
  if (verb !== "enable" && verb !== "disable") return [];
  return settingActions(`plugins.entries.${id}.enabled`, verb === "enable");
}
