import { counted, visible } from "../../../base/mod.ts";
import type { Skip } from "../../../contracts/mod.ts";
import type { InventoryResult } from "../../../supply-chain/mod.ts";
import { paint } from "../terminal/mod.ts";
import type { ViewOptions } from "./parts.ts";

const MAX_SHOWN = 10;

type ListView = Pick<ViewOptions, "screen" | "verbose">;

function listLines({ screen, verbose }: ListView, heading: string, items: string[], total = items.length): string[] {
  if (total === 0) return [];
  const shown = verbose ? items : items.slice(0, MAX_SHOWN);
  const more = shown.length < total ? [`and ${total - shown.length} more${verbose ? "" : ": see --verbose"}`] : [];
  return ["", paint(screen, "warning", heading), ...[...shown, ...more].map((line) => `  ${visible(line)}`)];
}

export function notReadLines(files: readonly (Skip & { asset?: string })[], view: ListView): string[] {
  const items = files.map(({ locator, asset, reason }) => `${locator}${asset ? ` on ${asset}` : ""}: ${reason}`);
  return listLines(view, `Not read: ${counted(files.length, "file")}`, items);
}

/** The files that an inventory did not read, and the packages that it could not compare with the advisories. */
export function notCheckedLines(
  { not_read, not_checked }: InventoryResult,
  { hasAdvisories, ...view }: ViewOptions & { hasAdvisories: boolean },
): string[] {
  const entries = (count: number): string => counted(count, "package entry", "package entries");
  const { ecosystems, packages, packages_total } = not_checked;
  return [
    ...notReadLines(not_read, view),
    ...listLines(
      view,
      "Not checked, since no advisories are imported for their ecosystem",
      hasAdvisories ? ecosystems.map((item) => `${item.ecosystem}: ${entries(item.packages)}`) : [],
    ),
    ...listLines(
      view,
      `Not compared with certainty: ${entries(packages_total)}`,
      packages.map(
        ({ ecosystem, name, version, locator, reason }) =>
          `${ecosystem}:${name}${version ? `@${version}` : ""} in ${locator}: ${reason}`,
      ),
      packages_total,
    ),
  ];
}
