// The built-in metrics as a plugin file, for those of them that run in a child process.
export { default } from "../../../../plugins/index.ts";
