/** `Retry-After` is a number of seconds or a date. If it is missing or invalid, the result is not a positive number. */
export function retryAfterSeconds({ headers }: Response): number {
  const given = headers.get("retry-after") ?? "";
  return /^[\d.]*$/.test(given) ? Number(given) : Math.ceil((Date.parse(given) - Date.now()) / 1000);
}
