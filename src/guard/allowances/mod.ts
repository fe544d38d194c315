/** Lets the user allow one act that the guard blocked. It also runs under Node, and the guard loads it only to block. */

export {
  type Allowance,
  type AllowanceRequest,
  isInForce,
  listAllowances,
  listRequests,
  listUses,
  MAX_ALLOWANCE_MS,
  ONCE_MS,
  removeAllowance,
  removeUse,
  saveAllowance,
  sealOf,
  wasUsedUp,
} from "./files.ts";
export { reviewBlock } from "./review.ts";
