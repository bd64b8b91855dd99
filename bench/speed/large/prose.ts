import { createHash } from "node:crypto";

const SYLLABLES = "an ber con de en for ge ha in jo ka le mon ne or pre qui re st ter un ver we ing".split(" ");
const WORDS = SYLLABLES.flatMap((first) => SYLLABLES.map((second) => first + second));
const WORDS_PER_SENTENCE = 16;

/** Made-up sentences of about this many characters in all. The same seed gives the same text. */
export function prose(seed: string, length: number): string {
  const count = Math.ceil(length / 6);
  const random = createHash("shake128", { outputLength: 2 * count })
    .update(seed)
    .digest();
  let text = "The";
  for (let index = 1; index < count; index++) {
    // Squaring makes some words far more common than others, as in a real language.
    const word = WORDS[Math.floor((random.readUInt16BE(2 * index) / 65_536) ** 2 * WORDS.length)];
    text += index % WORDS_PER_SENTENCE === 0 ? ". The" : ` ${word}`;
  }
  return `${text}.`;
}
