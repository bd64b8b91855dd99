import { SetupError } from "../../platform/core/errors.ts";
import type { OpenGuard } from "./types.ts";

export const openGuard: OpenGuard = async () => {
  throw new SetupError("This build has no guard, so only an agent with `guard: false` can be run.");
};
