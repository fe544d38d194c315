import { visible } from "../../../base/mod.ts";
import type { Effect, Origin } from "../../../contracts/mod.ts";
import { pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";

const KIND_WIDTH = "permissions".length;

function labelledTarget({ target, label }: Effect | Origin): string {
  return label && label !== target ? `${target} (${label})` : target;
}

/** An effect and the data that flows into it, with each field under the name by which a rule tests it. */
export function effectLines(screen: Screen, effect: Effect, indent = "  "): string[] {
  const { kind, target, class: classes, action, program, value, previous, carries = [] } = effect;
  const details = { class: classes?.join(" "), action, program: program !== target && program, value, previous };
  const given = Object.entries(details).flatMap(([name, text]) => (text ? `${name}: ${text}` : []));
  const under = indent + " ".repeat(KIND_WIDTH + 2);
  return [
    ...wrapIndented(screen, `${indent}${pad(kind, KIND_WIDTH)}  `, visible(labelledTarget(effect))),
    ...(given.length > 0 ? wrapIndented(screen, under, visible(given.join(", ")), "dim") : []),
    ...carries.flatMap((origin) => [
      ...wrapIndented(screen, `${under}${paint(screen, "command", "←")} `, visible(labelledTarget(origin))),
      ...wrapIndented(screen, `${under}  `, visible(`carries: ${origin.class.join(" ")}`), "dim"),
    ]),
  ];
}

/** One line with only the names of the programs that were run. */
export function programLines(screen: Screen, executed: readonly Effect[]): string[] {
  const names = [...new Set(executed.map(({ target }) => target))].join(", ");
  return names === "" ? [] : wrapIndented(screen, `  ${pad("execute", KIND_WIDTH)}  `, visible(names));
}
