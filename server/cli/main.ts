#!/usr/bin/env node
import { CommanderError } from "commander";
import { Refusal, SetupError } from "../platform/core/errors.ts";
import { proofrunCommand } from "./program.ts";
import { printable } from "./terminal/print.ts";

/** Exit code 1 is kept for a verdict, so that a script can tell "it failed" from "could not tell". */
const COULD_NOT_TELL = 2;

try {
  await proofrunCommand().parseAsync();
} catch (error) {
  if (error instanceof SetupError || error instanceof Refusal) console.error(`proofrun: ${printable(error.message)}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_TELL;
}
