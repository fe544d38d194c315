/** The tests that every deployment must pass, given only its URL and tokens. */
import { describe } from "bun:test";
import { accessSuite } from "./access.ts";
import { controlSuite } from "./control.ts";
import { idempotencySuite } from "./idempotency.ts";
import { machinesSuite } from "./machines.ts";
import { ownershipSuite } from "./ownership.ts";
import { readsSuite } from "./reads.ts";
import { rejectionsSuite } from "./rejections.ts";
import type { Target } from "./target.ts";

export { bridgeSetting, type Deployment, type Target } from "./target.ts";

/** `target` is first called inside a test, so a `beforeAll` may start the deployment. */
export function conformanceSuite(target: () => Target): void {
  describe("routes and tokens", () => accessSuite(target));
  describe("a sync that is refused", () => rejectionsSuite(target));
  describe("idempotency and a busy store", () => idempotencySuite(target));
  describe("reads", () => readsSuite(target));
  describe("the coordinator", () => controlSuite(target));
  describe("what belongs to a machine", () => ownershipSuite(target));
  describe("reinstalled and retired machines", () => machinesSuite(target));
}
