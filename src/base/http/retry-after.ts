/** `Retry-After` is a number of seconds or a date. Not above 0 when there is none. */
export function secondsToWait({ headers }: Response): number {
  const given = headers.get("retry-after") ?? "";
  return /^[\d.]*$/.test(given) ? Number(given) : Math.ceil((Date.parse(given) - Date.now()) / 1000);
}
