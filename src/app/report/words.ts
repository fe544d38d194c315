/** How the report words lists, numbers and times. */
import { counted } from "../../base/mod.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const LIST = new Intl.ListFormat("en-GB");

export function formatNumber(value: number): string {
  return counted(value, "", "").trimEnd();
}

/** "a, b and c", or "a, b and 3 more". */
export function formatList(names: string[], max = Infinity): string {
  return LIST.format(names.length > max ? [...names.slice(0, max), `${formatNumber(names.length - max)} more`] : names);
}

/** "in_progress" as "In progress". */
export function toLabel(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase().replaceAll("_", " ");
}

/** "5 Mar". This and the next two take an RFC 3339 time in UTC. */
export function formatDayOfYear(time: string): string {
  return `${Number(time.slice(8, 10))} ${MONTHS[Number(time.slice(5, 7)) - 1]}`;
}

export function formatDate(time: string): string {
  return `${formatDayOfYear(time)} ${time.slice(0, 4)}`;
}

export function formatDateAndTime(time: string): string {
  return `${formatDate(time)} ${time.slice(11, 16)}`;
}
