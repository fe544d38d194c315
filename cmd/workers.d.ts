declare module "cloudflare:workers" {
  /** The worker's database, variables and secrets. */
  export const env: { DB: import("../db/d1-driver.ts").D1 } & Record<`SECOPS_${string}`, unknown>;
}
