/** If the browser blocks storage, even reading `window.localStorage` throws. The dashboard works without it. */
type StorageArea = "localStorage" | "sessionStorage";

export function readStorage(area: StorageArea, key: string): string | undefined {
  try {
    return window[area].getItem(`secops.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeStorage(area: StorageArea, key: string, value: string | undefined): void {
  try {
    if (value === undefined) window[area].removeItem(`secops.${key}`);
    else window[area].setItem(`secops.${key}`, value);
  } catch {
    // Storage is blocked, so the value lasts only until the page is closed or reloaded.
  }
}
