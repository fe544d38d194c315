import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { engines } from "../../package.json";

function text(name: string): string {
  return readFileSync(join(import.meta.dir, "../..", name), "utf8");
}

const { secops } = (Bun.YAML.parse(text("compose.yaml")) as { services: { secops: Record<string, unknown> } }).services;

test("the container has the stated health check, log rotation and limits", () => {
  expect(secops).toMatchObject({
    healthcheck: { interval: "5m", timeout: "1m", start_period: "1m", retries: 3 },
    logging: { options: { "max-size": "10m", "max-file": "3" } },
    mem_limit: "512m",
    cpus: 0.5,
  });
  expect(text("Dockerfile")).toContain("HEALTHCHECK --interval=5m --timeout=1m --start-period=1m --retries=3 ");
});

test("it writes only to its volume, has no capability, and is reached on loopback alone", () => {
  expect(secops).toMatchObject({
    read_only: true,
    cap_drop: ["ALL"],
    ports: ["127.0.0.1:8090:8090"],
    volumes: ["data:/data", { type: "bind", read_only: true }],
  });
});

test("the image is built with a Bun that the package allows, and does not run as root", () => {
  const [, version = ""] = /^FROM oven\/bun:(\S+)/.exec(text("Dockerfile")) ?? [];
  expect(Bun.semver.satisfies(version, engines.bun)).toBe(true);
  expect(text("Dockerfile").match(/^USER .*/gm)).toEqual(["USER 10001:10001"]);
});
