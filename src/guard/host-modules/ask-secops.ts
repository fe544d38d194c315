/**
 * The part that both modules have. `askSecops` never rejects, since both hosts take an error for a refusal. The hook
 * starts in the root folder, because the agent may have left settings in the project that Bun would load.
 */
export const ASK_SECOPS = `const TIMEOUT_MS = 20000;

function runSecops(payload) {
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(payload);
    const options = { cwd: "/", timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true };
    const child = execFile(COMMAND[0], COMMAND.slice(1), options, (error, stdout, stderr) => {
      if (!error) resolve({ stdout: stdout.trim(), stderr: stderr.trim() });
      else reject(new Error(error.killed ? "no answer in " + TIMEOUT_MS / 1000 + " s" : stderr.trim() || error.message));
    });
    // If it exits without reading, the callback above reports that.
    child.stdin?.on("error", () => {});
    child.stdin?.end(input);
  });
}

async function askSecops(payload, warn) {
  const show = (message) => Promise.resolve(message).then(warn).catch(() => {});
  try {
    const { stdout, stderr } = await runSecops(payload);
    if (stderr) show("secops guard: " + stderr);
    if (!stdout) return {};
    const answer = JSON.parse(stdout);
    if (answer.action !== "block" && answer.action !== "ask") throw new Error("its answer is not understood");
    return answer;
  } catch (error) {
    const problem = "its guard could not run (" + error.message + "). Run secops guard status";
    if (COMMAND.includes("--fail-closed")) {
      show("secops is refusing tool calls: " + problem);
      return { action: "block", reason: "Blocked by secops: it is set to fail closed, and " + problem };
    }
    show("secops is not checking tool calls: " + problem);
    return {};
  }
}
`;
