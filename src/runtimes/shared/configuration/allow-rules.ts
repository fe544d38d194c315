/** Finds the rules that allow every shell command, which is as good as switching permissions off. */
import { settingAt } from "../../../base/mod.ts";
import { stringsOf } from "../records/json.ts";
import { type Layer, type Survey, valuesFor } from "./survey.ts";

export interface RuleLists {
  /** Matches a rule that covers every command. */
  anyCommand: RegExp;
  allow: string[];
  /** The lists that win over those. */
  stricter: string[];
}

export function addBlanketRules(survey: Survey, layers: Layer[], { anyCommand, allow, stricter }: RuleLists): void {
  const find = (list: unknown): string | undefined => stringsOf(list).find((rule) => anyCommand.test(rule.trim()));
  for (const layer of layers) {
    for (const setting of allow) {
      const value = find(settingAt(layer.settings, setting));
      if (value && !stricter.some((name) => valuesFor(layer, layers, name).some(find)))
        survey.addMode(layer, { kind: "exception", setting, value, off: true });
    }
  }
}
