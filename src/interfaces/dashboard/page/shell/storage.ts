/** A browser may forbid storage, and then even naming it throws. The page works without it. */
type Area = "localStorage" | "sessionStorage";

export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(`secops.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(area: Area, key: string, value: string | undefined): void {
  try {
    if (value === undefined) window[area].removeItem(`secops.${key}`);
    else window[area].setItem(`secops.${key}`, value);
  } catch {
    // It lasts until the page is left.
  }
}
