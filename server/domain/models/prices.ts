import { z } from "zod";
import type { ModelSettings } from "../../engine/providers/types.ts";
import { invalidField } from "../../platform/core/errors.ts";
import { withDefault } from "../../platform/core/input.ts";

/** A budget or a cap, in the currency of the models' prices. Null is none. */
export const amountInput = withDefault(z.number().positive().max(1e9).nullable(), null);

type Priced = Pick<ModelSettings, "name" | "inputPrice" | "outputPrice">;

/** A limit on cost would never stop a model whose calls cost an unknown amount. `field` is that of the limit. */
export function requirePrices(field: string, models: Priced[]): void {
  const unpriced = models.find(({ inputPrice, outputPrice }) => inputPrice === null || outputPrice === null);
  if (!unpriced) return;
  throw invalidField(
    field,
    `The model "${unpriced.name}" has no prices, so its cost cannot be counted. Give it an inputPrice and an outputPrice, which may be 0.`,
  );
}
