/** How models mark their reasoning: the pattern that opens it, and the one that closes it. */
const MARKS: [opening: string, closing: string][] = [
  ...["think", "thinking", "thought", "reasoning", "seed:think", "mm:think"].map((tag): [string, string] => [
    `<${tag}>`,
    `</${tag}>`,
  ]),
  // Magistral, Kimi, Cohere and OpenThinker.
  ["\\[THINK\\]", "\\[/THINK\\]"],
  ["◁think▷", "◁/think▷"],
  ["<\\|START_THINKING\\|>", "<\\|END_THINKING\\|>"],
  ["<\\|begin_of_thought\\|>", "<\\|end_of_thought\\|>"],
  // Gemma 4, and gpt-oss on a server that does not parse its channels.
  ["<\\|channel>thought", "<channel\\|>"],
  ["(?:<\\|start\\|>assistant)?<\\|channel\\|>analysis<\\|message\\|>", "<\\|channel\\|>final<\\|message\\|>"],
];

const BLOCKS = MARKS.map(([opening, closing]) => ({
  leading: new RegExp(`^\\s*(?:${opening})`, "i"),
  opening: new RegExp(opening, "i"),
  closing: new RegExp(closing, "i"),
}));

const ANY_CLOSING = new RegExp(MARKS.map(([, closing]) => closing).join("|"), "i");

export interface ReasoningOptions {
  /**
   * Whether a closing tag with no opening one ends reasoning. It does for a model, whose chat template may open the
   * block in the prompt. It must not for an agent behind a URL, whose users see the text before the tag.
   */
  loneClosingTag: boolean;
}

/**
 * Parts a reply from the blocks of reasoning that lead it. A block that is never closed is all reasoning. A block
 * further on is part of the answer.
 */
export function splitReasoning(
  content: string,
  { loneClosingTag }: ReasoningOptions = { loneClosingTag: true },
): { answer: string; reasoning: string | null } {
  const thoughts: string[] = [];
  let rest = content;

  const lone = loneClosingTag ? loneClosingIn(content) : null;
  if (lone) {
    thoughts.push(rest.slice(0, lone.index));
    rest = rest.slice(lone.index + lone[0].length);
  }
  for (let block = leadingBlock(rest); block; block = leadingBlock(rest)) {
    rest = rest.replace(block.leading, "");
    const closing = block.closing.exec(rest);
    thoughts.push(rest.slice(0, closing?.index).replace(/<\|end\|><\|start\|>assistant$/, ""));
    rest = closing ? rest.slice(closing.index + closing[0].length) : "";
  }

  if (thoughts.length === 0) return { answer: content, reasoning: null };
  const reasoning = thoughts.map((thought) => thought.trim()).filter(Boolean);
  return { answer: rest.trimStart(), reasoning: reasoning.join("\n\n") || null };
}

function leadingBlock(text: string): (typeof BLOCKS)[number] | undefined {
  return BLOCKS.find(({ leading }) => leading.test(text));
}

function loneClosingIn(content: string): RegExpExecArray | null {
  const closing = ANY_CLOSING.exec(content);
  // No chat template opens these, and they are plain enough words to turn up in an answer.
  if (!closing || /^<\/(?:thinking|thought|reasoning)>/i.test(closing[0])) return null;
  const before = content.slice(0, closing.index);
  return BLOCKS.some(({ opening }) => opening.test(before)) ? null : closing;
}
