import { createRequire } from "node:module";
import { messageOf } from "../../../../../../platform/core/errors.ts";
import type { Json } from "../../../../../../platform/core/json.ts";
import { BadValue } from "../../../fields/values.ts";

export type Value = Json | undefined;

type Name = { typename: "Symbol"; value: string };
interface List<Kind, Child = Node> {
  typename: Kind;
  children: Child[];
}

/** The nodes of Nunjucks's parser that are interpreted. It has more, such as `FunCall`, `Include` and `Macro`. */
export type Node =
  | Name
  | List<"Root" | "NodeList" | "Output" | "Group" | "Array">
  | List<"Dict", { key: { value: Json }; value: Node }>
  | { typename: "Literal" | "TemplateData"; value: Json | RegExp }
  | { typename: "LookupVal"; target: Node; val: Node }
  | { typename: "If" | "InlineIf"; cond: Node; body: Node; else_: Node | null }
  | { typename: "For"; arr: Node; name: Name | List<"Array", Name>; body: Node; else_: Node | null }
  | { typename: "Set"; targets: Name[]; value: Node | null; body?: { body: Node } }
  | { typename: "Filter"; name: Name; args: List<"NodeList"> }
  | { typename: "Not" | "Neg"; target: Node }
  | { typename: "Is"; left: Node; right: Name }
  | { typename: "And" | "Or" | "In" | "Add" | "Concat" | "Sub" | "Mul" | "Div" | "Mod"; left: Node; right: Node }
  | { typename: "Compare"; expr: Node; ops: { type: string; expr: Node }[] };

/** The parser takes quadratic time on some texts. */
const MAX_LENGTH = 200_000;

/** Only the parser is loaded. Nunjucks itself compiles a template to JavaScript, from which it can reach `process`. */
export function parseTemplate(template: string): Node {
  if (template.length > MAX_LENGTH) throw new BadValue(`is longer than ${MAX_LENGTH.toLocaleString("en")} characters`);
  const parser: { parse(text: string): Node } = createRequire(import.meta.url)("nunjucks/src/parser.js");
  try {
    return parser.parse(template);
  } catch (error) {
    throw new BadValue(`is not valid Nunjucks (${messageOf(error).slice(0, 100)})`);
  }
}
