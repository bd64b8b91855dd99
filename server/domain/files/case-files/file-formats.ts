export * from "./formats/file-formats.ts";
