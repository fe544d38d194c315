import { expect, test } from "bun:test";
import { session } from "./session.ts";

function languages(step) {
  const { effects } = session().run(step);
  return effects.filter((effect) => effect.class?.includes("language")).map(({ target }) => target);
}

test.each([
  [{ type: "shell", command: "gci | % { $_.Name }", language: "PowerShell" }, "PowerShell"],
  ["powershell.exe -NoProfile -Command 'Get-Date'", "PowerShell"],
  ["pwsh ./build.ps1", "PowerShell"],
  ["echo 'Get-Date' | pwsh", "PowerShell"],
  ["Get-Content secrets.txt | Out-File copy.txt", "PowerShell"],
  ["cmd /c dir", "Windows batch"],
  ["Rscript -e 'print(1)'", "R"],
])("%j is noted as %s", (step, language) => {
  expect(languages(step)).toEqual([language]);
});

test.each([
  "pwsh --version",
  "start-stop-daemon --status -n cron",
  "add-apt-repository universe",
  "python3 -c 'print(1)'",
])("%s holds no code that is passed over", (command) => expect(languages(command)).toEqual([]));
