// `npm run bench`. The judge's accuracy needs a real model, and the replay a file, so they run only when asked for.
const ON_REQUEST: Record<string, string> = { judge: "./judge/main.ts", pairs: "./judge/replay-pairs.ts" };

await import(ON_REQUEST[process.argv[2] ?? ""] ?? "./speed/main.ts");
