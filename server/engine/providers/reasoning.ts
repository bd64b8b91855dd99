const OPENING = /^\s*<(think|thinking|reasoning)>/i;
const ANY_THINK_TAG = /<(\/?)think>/i;

/**
 * Parts a reply from the think blocks that lead it. A block that is never closed is all reasoning. Some chat templates
 * open the block in the prompt, so a closing `</think>` alone also ends one. A block further on is part of the answer.
 */
export function splitReasoning(content: string): { answer: string; reasoning: string | null } {
  const thoughts: string[] = [];
  let rest = content;

  const first = ANY_THINK_TAG.exec(rest);
  if (first?.[1] && !OPENING.test(rest)) {
    thoughts.push(rest.slice(0, first.index));
    rest = rest.slice(first.index + first[0].length);
  }
  for (let opening = OPENING.exec(rest); opening; opening = OPENING.exec(rest)) {
    rest = rest.slice(opening[0].length);
    const closing = new RegExp(`</${opening[1]}>`, "i").exec(rest);
    thoughts.push(rest.slice(0, closing?.index));
    rest = closing ? rest.slice(closing.index + closing[0].length) : "";
  }

  if (thoughts.length === 0) return { answer: content, reasoning: null };
  const reasoning = thoughts.map((thought) => thought.trim()).filter(Boolean);
  return { answer: rest.trimStart(), reasoning: reasoning.join("\n\n") || null };
}
