import type { ToolDefinition, WireFormat } from "../../../engine/providers/formats/types.ts";
import type { Json, JsonObject } from "../../../platform/core/json.ts";

/** What a request lets the model do. */
export interface Offer {
  /** The tools whose calls the guard can withhold. */
  functions: ToolDefinition[];
  /** The names, as `allowTools` spells them, of those whose calls it cannot, such as the ones that the provider runs. */
  others: string[];
  /** When the reply must be a call, the tools that it may choose from. */
  forced: string[] | null;
  /** A feature under which no promise can be kept, whatever is allowed. It completes "The agent used …". */
  unguardable: string | null;
}

/** Something in a reply on which a client might act. */
export type Sighting =
  /** All or part of a function call. The id and the name are empty where that part does not give them. */
  | { kind: "function"; id: string; name: string }
  /** Any other tool, or an output or event of an unknown type, named as `allowTools` spells it. */
  | { kind: "other"; name: string }
  /** It completes "The model's reply holds …". */
  | { kind: "unguardable"; what: string };

/** A call of one of an offer's `others`. */
export interface OtherCall {
  id: string;
  name: string;
  arguments: Json;
  /** What the provider got when it ran the tool, where the reply says. */
  result?: Json;
  /** False when the provider has run it, so that the agent has nothing left to do. */
  awaitsAgent: boolean;
}

/**
 * How a stream's pieces join into calls. When it is `ambiguous`, the format's reader knows what was meant, but a client
 * might not. When it is `unknown`, nobody does.
 */
export type Joining = "plain" | "ambiguous" | "unknown";

export interface ToolResult {
  id: string;
  content: string;
}

/** What the guard knows of a wire format, beyond what a client of it needs to. Every function is pure. */
export interface Dialect {
  format: WireFormat;
  offerIn(request: JsonObject): Offer;
  /**
   * Looks in every place from which any client takes calls, in a body or in each event of a stream. It shares nothing
   * with the format's own reader, so that each is a check on the other.
   */
  sightingsIn(document: JsonObject): Sighting[];
  joiningOf?(events: JsonObject[]): Joining;
  otherCallsIn(items: JsonObject[]): OtherCall[];
  /** A reply's body with only the function calls whose names pass. */
  withOnly(body: JsonObject, passes: (name: string) => boolean): JsonObject;
  /** The events, from first to last, by which a server would have streamed this body. */
  writeStream(body: JsonObject): string;

  /** The results that one entry of a conversation gives to calls. */
  resultsIn(entry: JsonObject): ToolResult[];
  /** The ids in an entry that the model wrote, by which it is known when the agent sends it back. */
  idsIn(entry: JsonObject): string[];
  /** Makes entries that the guard has added to `request` acceptable to the provider. */
  fitAdded?(added: JsonObject[], request: JsonObject): JsonObject[];
  /** The same for a whole conversation into which the guard has put results. */
  fitConversation?(entries: JsonObject[]): JsonObject[];
}
