import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export interface SmallModel {
  /** On Hugging Face. Only the SmolLM2 family can be converted. */
  name: string;
  quantization: string;
}

export const SMALLEST: SmallModel = { name: "HuggingFaceTB/SmolLM2-135M-Instruct", quantization: "Q8_0" };

/** The exit code of fetch_model.py, and so of `npm run test:model`, when the model cannot be downloaded. */
const CANNOT_DOWNLOAD = 69;

const LLAMA_BUILD = "9222";
const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "proofrun-test-model");
const CONVERTER = path.join(import.meta.dirname, "fetch_model.py");
const REQUIREMENTS = path.join(import.meta.dirname, "requirements.txt");

/** The path of one of llama.cpp's programs, which are installed on first use. */
export function llamaProgram(name: string): string {
  const folder = cached(`llama.cpp-${LLAMA_BUILD}`, (folder) => {
    if (spawnSync("micromamba", ["--version"]).error) {
      throw new Error("llama.cpp is installed with micromamba, which is not on the PATH. Install micromamba first.");
    }
    const channel = ["--override-channels", "--channel", "conda-forge"];
    run("micromamba", "create", "--yes", "--quiet", "--prefix", folder, ...channel, `llama.cpp=${LLAMA_BUILD}=cpu*`);
  });
  return path.join(folder, "bin", name);
}

/** The path of a model as GGUF, made from its publisher's weights on first use. */
export function modelFile({ name, quantization }: SmallModel): string {
  const folder = cached(`${path.basename(name)}-${quantization}-${digest(CONVERTER)}`, (folder) => {
    const unquantized = path.join(folder, "unquantized.gguf");
    fs.mkdirSync(folder, { recursive: true });
    const { status, error } = spawnSync(python(), [CONVERTER, name, unquantized], { stdio: "inherit" });
    if (status === CANNOT_DOWNLOAD) process.exit(CANNOT_DOWNLOAD);
    if (status !== 0) throw new Error(`${name} could not be converted.`, { cause: error });
    run(llamaProgram("llama-quantize"), unquantized, path.join(folder, "model.gguf"), quantization);
    fs.rmSync(unquantized);
  });
  return path.join(folder, "model.gguf");
}

function python(): string {
  const folder = cached(`python-${digest(REQUIREMENTS)}`, (folder) => {
    run("python3", "-m", "venv", folder);
    run(path.join(folder, "bin/pip"), "install", "--quiet", "--requirement", REQUIREMENTS);
  });
  return path.join(folder, "bin/python");
}

/** Environments hold their own path, so they are made in place, and marked once they are whole. */
function cached(name: string, make: (folder: string) => void): string {
  const folder = path.join(CACHE, name);
  const mark = path.join(folder, ".complete");
  if (fs.existsSync(mark)) return folder;
  console.error(`Making ${folder}`);
  fs.rmSync(folder, { recursive: true, force: true });
  make(folder);
  fs.writeFileSync(mark, "");
  return folder;
}

/** Silent unless it fails, when the error holds what it wrote to stderr. */
function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: ["ignore", "ignore", "pipe"], maxBuffer: Number.POSITIVE_INFINITY });
}

function digest(file: string): string {
  return createHash("sha256").update(fs.readFileSync(file)).digest("hex").slice(0, 8);
}
