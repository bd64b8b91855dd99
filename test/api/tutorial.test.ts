import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { compiledProofrun } from "../support/compiled.ts";
import { outputOf, temporaryFolder } from "../support/process.ts";

const BLOCK = /(?:[Ss]ave\s+this\s+as\s+`([^`]+)`[^\n]*\n\n)?```(\w+)\n(.*?)```/gs;

/** The tutorial's folder as it is after step 1, which `npm run check:package` covers. */
function installed() {
  const home = temporaryFolder();
  const folder = path.join(home, "tutorial");
  fs.cpSync("examples/tutorial", folder, { recursive: true, filter: (file) => !file.endsWith(".env") });
  fs.symlinkSync(path.resolve("node_modules"), path.join(home, "node_modules"));
  const command = `#!/bin/sh\nexec "${process.execPath}" "${compiledProofrun()}" "$@"\n`;
  fs.writeFileSync(path.join(home, "proofrun"), command, { mode: 0o755 });
  const env = { PATH: `${home}:${process.env.PATH}`, PROOFRUN_DATA_DIR: temporaryFolder(), PORT: "0" };
  return { folder, env };
}

/** Matches the lines as they are shown, where "..." stands for any. The server takes a free port. */
function patternOf(shown: string) {
  const parts = shown.split(/^\.\.\.\n/m).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(`^${parts.join("[^]*").replace(":4000", ":\\d+")}$`);
}

test("every command of the tutorial prints what the tutorial shows", { timeout: 180_000 }, async () => {
  const { folder, env } = installed();
  let lastCode = 0;

  async function run(command: string, shown: string) {
    const staysRunning = command.includes("# leave it running");
    const script = `(exit ${lastCode}); ${staysRunning ? "exec " : ""}${command}`;
    const child = spawn("sh", ["-c", script], { cwd: folder, env });
    const closed = once(child, "close");
    onTestFinished(async () => {
      child.kill();
      await closed;
    });
    const output = outputOf(child);
    if (staysRunning) return expect.poll(() => output.stdout, { timeout: 60_000 }).toMatch(patternOf(shown));
    [lastCode] = await closed;
    expect(output.stdout, output.stderr).toMatch(patternOf(shown));
  }

  for (const [, file, language, text] of fs.readFileSync("docs/tutorial.md", "utf8").matchAll(BLOCK)) {
    if (file) {
      fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
      fs.writeFileSync(path.join(folder, file), text);
    }
    if (language === "diff") {
      const [before, after] = text.split("\n").map((line) => line.slice(1));
      const agent = path.join(folder, "agent.ts");
      fs.writeFileSync(agent, fs.readFileSync(agent, "utf8").replace(before, after));
    }
    if (language !== "console") continue;
    for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) await run(command, shown);
  }
  expect(fs.existsSync(path.join(folder, ".github/workflows/evals.yml"))).toBe(true);
  expect(fs.existsSync(path.join(folder, "refunds.log"))).toBe(false);
});
