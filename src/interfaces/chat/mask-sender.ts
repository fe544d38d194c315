/** Enough to tell a team's phones apart, and too little to call one. */
export function maskSender(sender: string): string {
  return `whatsapp:…${sender.length > 16 ? sender.slice(-4).replace(/\W/g, "") : ""}`;
}
