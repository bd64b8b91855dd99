import type { FailOn as FailOnValue } from "../../../platform/db/client.ts";
import { type EnumType, enumType } from "../builder.ts";

export const FailOn: EnumType<FailOnValue> = enumType<FailOnValue>("FailOn", "Which falls beyond the limit regress.", {
  DROP: "Any.",
  SIGNIFICANT: "Only one that is unlikely to be chance, at p < 0.05.",
});
