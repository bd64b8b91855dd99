/** The two responses that a pairwise judge was shown, in their order. */
export function responsesIn({ body }): [first: string, second: string] {
  const shown = (tag: string) =>
    [...body.messages.at(-1).content.matchAll(new RegExp(`<${tag}-(\\w+)[^>]*>\\n(.*?)\\n</${tag}-\\1>`, "gs"))]
      .map((match) => match[2])
      .join("\n");
  return [shown("first"), shown("second")];
}

export function pairVerdict(verdict: "first" | "second" | "tie"): string {
  return JSON.stringify({ 1: { reason: `The ${verdict} is more helpful.`, verdict } });
}

/** A scripted judge that prefers a response that matches, and otherwise whichever comes first. */
export function preferring(pattern: RegExp) {
  return (request) => {
    const [first, second] = responsesIn(request);
    return pairVerdict(pattern.test(second) && !pattern.test(first) ? "second" : "first");
  };
}
