import { counted, visible } from "../../../base/mod.ts";
import type { Candidate } from "../../../contracts/mod.ts";
import type { ReleaseCheck, WatchedPackage } from "../../../supply-chain/mod.ts";
import { paint, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import { tableLines } from "./table.ts";
import { formatMinute } from "./times.ts";

export function candidateLines(candidates: Candidate[], screen: Screen): string[] {
  return candidates.flatMap(({ id, severity, state, ecosystem, name, version, published_at, reasons }, index) => [
    ...(index > 0 ? [""] : []),
    `${severityBadge(screen, severity)}  ${paint(screen, "bold", visible(`${ecosystem}:${name}@${version}`))}`,
    paint(screen, "dim", `          ${id}  ${state}  published ${formatMinute(published_at)}`),
    ...reasons.flatMap(({ detail }) => wrapIndented(screen, "          - ", visible(detail))),
  ]);
}

export function watchTable(packages: WatchedPackage[], screen: Screen): string[] {
  if (packages.length === 0) return [];
  const heading = ["PACKAGE", "FROM", "LATEST", "CHECKED", "PROBLEM"];
  const rows = packages.map(({ ecosystem, name, watchlist, inventory, latest, checked_at, problem }) => [
    `${ecosystem}:${name}`,
    [watchlist && "watchlist", inventory && "inventory"].filter(Boolean).join(", "),
    latest ?? "-",
    checked_at ? formatMinute(checked_at) : "not yet",
    problem ?? "",
  ]);
  return tableLines(screen, heading, rows);
}

export function releaseCheckLine({ ecosystem, checked, releases, candidates, waiting }: ReleaseCheck): string {
  const news = `${counted(releases, "release")} recorded, ${counted(candidates.length, "new candidate")}`;
  return `${ecosystem}: ${counted(checked, "package")} checked, ${news}${waiting > 0 ? `; ${waiting} still to check` : ""}`;
}
