/** Without a limit, calls that never get a result would make the cursor grow forever. */
const MAX_PENDING = 256;

/** A call that waits for its result, or a background command that waits for its exit. */
export interface PendingCall {
  /** The ID by which a later record will refer to it. */
  id: string;
  /** The key of the call's event. */
  key: string;
  shared?: boolean;
}

export function addPending<T>(pending: T[], entry: T): void {
  if (pending.push(entry) > MAX_PENDING) pending.shift();
}

/** Removes and returns the latest entry with this ID. There may be several, as providers reuse IDs in a session. */
export function takePending<T extends PendingCall>(pending: T[], id: string | undefined): T | undefined {
  const index = pending.findLastIndex((entry) => entry.id === id);
  if (index < 0) return undefined;
  return index === pending.length - 1 ? pending.pop() : pending.splice(index, 1)[0];
}
