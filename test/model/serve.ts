// `npm run model -- [NAME [QUANTIZATION [LLAMA_FLAGS...]]]` serves a small model until it is interrupted.
import { modelFile, SMALLEST } from "./install.ts";
import { startLlama } from "./llama.ts";

const [name = SMALLEST.name, quantization = SMALLEST.quantization, ...flags] = process.argv.slice(2);
const llama = await startLlama(modelFile({ name, quantization }), flags);
console.log(`${name} is at ${llama.url}`);
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, llama.stop);
