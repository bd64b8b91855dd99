// `npm run bench`. The judge's accuracy needs a real model, so it is measured only when asked for.
await import(process.argv[2] === "judge" ? "./judge/main.ts" : "./speed/main.ts");
