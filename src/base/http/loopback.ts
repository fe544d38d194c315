/** Whether a host, spelled as in a parsed URL, is this machine. */
export function isLoopbackName(name: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])$/.test(name);
}
