import type { ReactNode } from "react";
import { NumberField } from "../forms/fields.tsx";

/** `of` ends the sentence "Calls stop at this cost for …". */
export function MaxCostField({ of, placeholder }: { of: string; placeholder?: string }): ReactNode {
  const description = `Calls stop at this cost for ${of}. The models need prices.`;
  return <NumberField path="maxCost" label="Maximum cost" placeholder={placeholder} description={description} />;
}
