import { FAULT_CODES, type FaultInfo } from "../../../platform/core/fault.ts";
import type { Usage as UsageValue } from "../../../platform/core/usage.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";

const FaultCode = enumType("FaultCode", "Why something ended without a verdict. Releases may add codes.", FAULT_CODES);

export const Fault: ObjectType<FaultInfo> = builder.objectRef<FaultInfo>("Fault").implement({
  description: "What kept a case run or a score from reaching a verdict.",
  fields: (t) => ({
    code: t.expose("code", { type: FaultCode, description: "The kind of fault." }),
    message: t.exposeString("message", { description: "What happened, and what to do about it." }),
  }),
});

export const Usage: ObjectType<UsageValue> = builder.objectRef<UsageValue>("Usage").implement({
  description: "What some model calls consumed. Token counts are floats because a large run's exceed an Int.",
  fields: (t) => ({
    calls: t.exposeInt("calls", { description: "How many calls were answered." }),
    inputTokens: t.exposeFloat("inputTokens", { description: "Tokens sent." }),
    outputTokens: t.exposeFloat("outputTokens", { description: "Tokens received." }),
    cost: t.exposeFloat("cost", {
      nullable: true,
      description: "In the currency of the models' prices. Null when any call's cost is unknown.",
    }),
  }),
});
