/** "1 session", "12,000 tool calls". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // Not `toLocaleString`, whose first call takes longer than the rest of a view.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}
