import { setFlagsFromString } from "node:v8";

/** Call it once the code is loaded: after any change of flags, Node compiles its own modules instead of using its cache. */
export function tuneV8(): void {
  // Where memory is plentiful, V8 lets the heap reach four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=50");
  // Prisma's query compiler is large, and runs once for each kind of query. Checking and optimising all of it costs more than it saves.
  setFlagsFromString("--wasm-lazy-validation");
  setFlagsFromString("--wasm-tiering-budget=100000000");
}
