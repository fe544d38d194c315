import { expect, test } from "bun:test";
import { join } from "node:path";
import { cvssScore } from "../../../src/supply-chain/mod.ts";

test.each([
  ["AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", 9.8],
  ["AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H/E:H", 10],
  ["AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", 6.1],
  ["AV:N/AC:L/PR:L/UI:N/S:C/C:H/I:H/A:H", 9.9],
  ["AV:L/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H", 7.8],
  ["AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N", 3.7],
  ["AV:N/AC:L/PR:N/UI:N/S:C/C:N/I:N/A:N", 0],
  ["AV:N/AC:L/PR:N/UI:N/C:H/I:H/A:H", undefined],
])("CVSS 3 scores %s as %p", (vector, score) => {
  for (const version of ["3.0", "3.1"]) expect(cvssScore(`CVSS:${version}/${vector}`)).toBe(score as number);
});

const V4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N";

test.each([
  ["AV:N/AC:M/Au:N/C:N/I:P/A:N", 4.3],
  ["CVSS:2.0/AV:N/AC:L/AU:N/C:P/I:P/A:P/E:POC", 7.5],
  ["AV:N/AC:H/Au:M/C:N/I:N/A:N", 0],
  ["AV:N/AC:L/C:P/I:P/A:P", undefined],
  ["CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:H/SI:H/SA:H", 10],
  ["CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N", 8.7],
  ["CVSS:4.0/AV:L/AC:L/AT:P/PR:L/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", 7.3],
  ["CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:A/VC:N/VI:N/VA:N/SC:L/SI:L/SA:N", 5.1],
  ["CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:N/SC:N/SI:N/SA:N", 0],
  [V4, 9.3],
  [`${V4}/E:U/CR:X/MAV:P/AU:Y/U:Amber`, 9.3],
  [V4.replace("/SA:N", ""), undefined],
  [V4.replace("AV:N", "AV:X"), undefined],
  [V4.replace("AV:N", "AV:Q"), undefined],
  [V4.replace("AV:N", "AV"), undefined],
  [V4.replace("4.0", "5.0"), undefined],
])("%s scores %p", (vector, score) => {
  expect(cvssScore(vector)).toBe(score as number);
});

test("the library is loaded only when a vector is scored", () => {
  const script = `
    const { cvssScore } = require(${JSON.stringify(join(import.meta.dir, "../../../src/supply-chain/mod.ts"))});
    const isLoaded = () => Object.keys(require.cache).some((path) => path.includes("ae-cvss-calculator"));
    console.log(JSON.stringify([isLoaded(), cvssScore("${V4}"), isLoaded()]));`;
  expect(JSON.parse(Bun.spawnSync([process.execPath, "-e", script]).stdout.toString())).toEqual([false, 9.3, true]);
});
