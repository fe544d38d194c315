/** Calls that never get a result would otherwise grow the cursor without end. */
const MAX_PENDING = 256;

/** A call that waits for its result, or a background command that waits for its exit. */
export interface PendingCall {
  /** What the later record will call it. */
  id: string;
  /** The key of the call's event. */
  key: string;
  shared?: boolean;
}

export function addPending<T>(pending: T[], entry: T): void {
  if (pending.push(entry) > MAX_PENDING) pending.shift();
}

/** Removes and gives the latest entry of that ID: providers reuse IDs within a session. */
export function takePending<T extends PendingCall>(pending: T[], id: string | undefined): T | undefined {
  const index = pending.findLastIndex((entry) => entry.id === id);
  if (index < 0) return undefined;
  return index === pending.length - 1 ? pending.pop() : pending.splice(index, 1)[0];
}
