/** Keeps the last four characters: enough to tell a team's phones apart, but not enough to call one. */
export function maskSender(sender: string): string {
  return `whatsapp:…${sender.length > 16 ? sender.slice(-4).replace(/\W/g, "") : ""}`;
}
