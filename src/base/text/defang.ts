/** Alters URLs, host names and IP addresses so that no program turns them into links. */
export function defang(text: string): string {
  return text
    .replace(/\bhttp(?=s?:\/\/)/gi, "hxxp")
    .replaceAll("://", "[://]")
    .replace(/(?<=[\p{L}\p{N}])\.(?=\p{L}{2})/gu, "[.]")
    .replace(/\b(\d{1,3}\.\d{1,3}\.\d{1,3})\.(?=\d{1,3}\b)/g, "$1[.]");
}

/** Undoes the usual ways to defang an address. */
export function refang(text: string): string {
  return text
    .replace(/\s?[[({](?:\.|dot)[\])}]\s?/gi, ".")
    .replace(/\[(:|:\/\/|\/|@)\]/g, "$1")
    .replace(/^h(?:xx|\*\*|\[tt\])p(?=s?:)/i, "http")
    .replace(/^fxp(?=s?:)/i, "ftp");
}
