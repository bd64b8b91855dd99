import fc from "fast-check";
import { expect, test } from "vitest";
import { splitSentences } from "../../../server/engine/judging/sentences.ts";

test.each([
  ["no full stop", ["just some words"], " "],
  ["Chinese", ["今天下雨。", "明天放晴！", "真的吗"], ""],
  ["Hindi", ["यह सच है।", "वह झूठ है।"], " "],
  ["Arabic", ["هل هذا صحيح؟", "نعم"], " "],
  ["titles, initials and decimals", ["Dr. J. Okoro paid $3.50, e.g. In cash.", "Then she left."], " "],
  [
    "German dates",
    ["Wir öffnen am 3. Oktober in Halle Nr. 5 bzw. Halle 6.", "Das gilt bis 24. Dezember.", "Ab 1. 3. 2027 nicht."],
    " ",
  ],
  [
    "German ordinals",
    ["Es liegt im 2. Stock, z. B. Raum 4, d. h. Nord.", "Der 100. Gast zahlt ca. 5 Euro.", "Danke."],
    " ",
  ],
  ["references", ["See Art. 5 GDPR, No. 7 (Vol. 2, pp. 10-12) of Jan. 5, 2020.", "Acme Inc. (Ohio) agrees."], " "],
  ["Romance titles", ["La Sra. García vive aquí.", "Mme. Roux aussi, p. ex. Lundi."], " "],
  ["times", ["We open at 9 a.m. Monday and close at 5 p.m. EST.", "Come by 4 p.m.", "Bring ID."], " "],
  [
    "words that only look abbreviated",
    ["No.", "I am 25.", "It costs 5.", "May I see the art.", "It is 20 °C.", "Yes."],
    " ",
  ],
  ["a numbered list", ["Steps:", "1. Unplug it.", "2. Wait", "- Plug it in"], "\n"],
  ["bare numbers", ["42.", "43"], "\n"],
  ["fenced code", ["Run this:", "```js\nconst a = b. C;\n\nrun(a);\n```", "Done."], "\n"],
  ["a rule, which is no sentence", ["One.\n---", "Two."], "\n"],
  ["only symbols", ["?!…"], ""],
])("splits %s", (_, sentences, separator) => {
  expect(splitSentences(sentences.join(separator))).toEqual(sentences);
});

test("a long text splits as a short one does", () => {
  const sentences = Array.from({ length: 3000 }, (_, index) => `Sentence 😀 number ${index} is here.`);
  expect(splitSentences(sentences.join(" "))).toEqual(sentences);
  expect(splitSentences(`a${"😀".repeat(5000)}`).every((sentence) => sentence.isWellFormed())).toBe(true);
});

test("splitting drops no text and changes none", () => {
  const token = fc.constantFrom(
    ". ",
    "\n",
    "\r\n",
    "```",
    "\n```\n",
    "1. ",
    "Dr. ",
    "。",
    "---",
    " ",
    "Word",
    "x".repeat(1500),
  );
  const texts = fc
    .array(fc.oneof(token, fc.string({ unit: "binary" })), { size: "medium" })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const sentences = splitSentences(text);
      expect(sentences.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      expect(sentences.filter((sentence) => !sentence.trim() || !text.includes(sentence))).toEqual([]);
    }),
    { seed: 3, numRuns: 300 },
  );
});
