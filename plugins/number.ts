import { defineMetric, MissingInput, quote, z } from "proofrun/plugin";
import { type DecimalMark, numbersIn, type WrittenNumber } from "./shared/numbers.ts";

const options = z.strictObject({
  value: z
    .union([z.number(), z.string().regex(/\d/)], 'Must be a number, or text with one number, such as "25%".')
    .optional()
    .describe('The number, or text such as "$25.50", to use in place of the case\'s expected output.'),
  tolerance: z.number().min(0).default(0).describe("How far off the answer may be."),
  relativeTolerance: z.number().min(0).max(1).default(0).describe("The same as a share of the number: 0.01 is 1%."),
  pick: z.enum(["only", "first", "last"]).default("only").describe("Which of the answer's numbers is its result."),
  decimalMark: z.enum([".", ","]).default(".").describe('With a comma, "1.000" is a thousand and "1,000" is one.'),
});
type Options = z.output<typeof options>;

export default defineMetric({
  name: "Number",
  version: "1",
  description: "The number in the answer equals the expected one, within a tolerance.",
  defaultThreshold: 1,
  options,
  score({ input, output, expectedOutput, options }) {
    const wanted = wantedNumber(options.value ?? expectedOutput, options.decimalMark);
    const fits = (number: WrittenNumber) => isClose(number, wanted, options);
    const all = numbersIn(output, options.decimalMark);
    const offered = narrowed(all, ({ unit }) => unit === wanted.unit || wanted.unit === null);
    const asked = numbersIn(input, options.decimalMark);
    // An answer may repeat the prompt's numbers, unless the right one is among them: then it has to choose.
    const repeatable = new Set(asked.some(fits) ? [] : asked.map(({ digits }) => digits));
    const results = {
      only: narrowed(offered, (number) => fits(number) || !repeatable.has(number.digits)),
      first: offered.slice(0, 1),
      last: offered.slice(-1),
    }[options.pick];

    const given = quote(results.map(({ text }) => text).join("; "));
    if (results.length === 0)
      return { score: 0, reason: `The answer has no number in digits. Expected ${wanted.text}.` };
    if (results.every(fits)) return { score: 1, reason: `The answer gives ${given}, which matches ${wanted.text}.` };
    if (!results.some(fits)) return { score: 0, reason: `The answer gives ${given}. Expected ${wanted.text}.` };
    const advice = "If its result always comes first or last, set the option pick.";
    return { score: 0, reason: `The answer gives several numbers, ${given}, and not only ${wanted.text}. ${advice}` };
  },
});

function wantedNumber(value: number | string | null, mark: DecimalMark): WrittenNumber {
  if (typeof value === "number") return { text: String(value), value, digits: String(Math.abs(value)), unit: null };
  const [number, ...others] = numbersIn(value ?? "", mark);
  if (number && Number.isFinite(number.value) && others.length === 0) return number;
  throw new MissingInput("Its expected output, or the option value, must hold exactly one number in digits.");
}

function isClose(given: WrittenNumber, wanted: WrittenNumber, { tolerance, relativeTolerance }: Options): boolean {
  if (given.unit && wanted.unit && given.unit !== wanted.unit) return false;
  const allowed = Math.max(tolerance, relativeTolerance * Math.abs(wanted.value));
  const isLongInteger = /^\d{16,}$/.test(wanted.digits) && allowed === 0;
  if (isLongInteger) return given.digits === wanted.digits && given.value === wanted.value;
  const roundingError = Number.EPSILON * (Math.abs(wanted.value) + allowed);
  return Math.abs(onScaleOf(wanted, given) - wanted.value) <= allowed + roundingError;
}

/** Beside a percentage, a bare number under 1 is a fraction, so 0.25 and 25 both stand for 25%. */
function onScaleOf(wanted: WrittenNumber, given: WrittenNumber): number {
  const isFraction = ({ unit, value }: WrittenNumber) => unit === null && Math.abs(value) < 1;
  if (given.unit === "%" && isFraction(wanted)) return given.value / 100;
  return wanted.unit === "%" && isFraction(given) ? given.value * 100 : given.value;
}

/** Those that pass the test, or all of them when none does. */
function narrowed(numbers: WrittenNumber[], test: (number: WrittenNumber) => boolean): WrittenNumber[] {
  return numbers.some(test) ? numbers.filter(test) : numbers;
}
