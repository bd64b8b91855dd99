import fs from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { runProgram } from "../../server/platform/db/binaries.ts";
import { startEmbedded } from "../../server/platform/db/embedded.ts";
import { temporaryFolder } from "../support/process.ts";

it("does not wait for a server that has inherited the pipe, as on Windows", async () => {
  const cwd = temporaryFolder();
  const script = `
    const server = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 600000)"], { stdio: "inherit" });
    require("fs").writeFileSync("pid", String(server.pid));
    server.unref();`;
  const pid = () => Number(fs.readFileSync(path.join(cwd, "pid"), "utf8"));
  onTestFinished(() => void process.kill(pid()));
  await runProgram(process.execPath, ["-e", script], { cwd });
  expect(process.kill(pid(), 0)).toBe(true);
});

it("blames the system for a program whose loader is missing, as on Alpine", async () => {
  const cwd = temporaryFolder();
  fs.writeFileSync(path.join(cwd, "initdb"), "#!/lib64/no-such-loader\n", { mode: 0o755 });
  await expect(runProgram(path.join(cwd, "initdb"), [], { cwd })).rejects.toThrow(/glibc.*Set DATABASE_URL/);
});

it.runIf(process.getuid?.() === 0)("says whose a data directory must be once root has copied it", async () => {
  const dataDir = temporaryFolder();
  fs.mkdirSync(path.join(dataDir, "postgres", "data"), { recursive: true });
  await expect(startEmbedded(dataDir)).rejects.toThrow(/wrong owner \(user 0\).*chown -R nobody/);
});
