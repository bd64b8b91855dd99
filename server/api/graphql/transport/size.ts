import {
  type DocumentNode,
  type FieldNode,
  GraphQLError,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from "graphql";
import type { Plugin } from "graphql-yoga";
import { LIMITS } from "../../../platform/core/limits.ts";

/** A selection's depth, and the fields that it could return: those beside a page, and those for each of its items. */
interface Size {
  depth: number;
  fields: number;
  fieldsPerItem: number;
  /** Fields of exported files, any of which may be a whole file. */
  exportFields: number;
}

type Variables = Record<string, unknown>;

const EXPORTS = new Set(["exportTestCases", "exportResults"]);

/** Refuses a document that is too long, too deep or could return too much, before anything is spent on validating it. */
export const sizeLimits: Plugin = {
  onParse({ parseFn, setParseFn, context }) {
    setParseFn((source) => parseFn(source, { maxTokens: LIMITS.queryTokens }));
    return ({ result }) => {
      if (result && !(result instanceof Error)) requireModestSize(result, context.params?.variables ?? {});
    };
  },
};

function requireModestSize(document: DocumentNode, variables: Variables): void {
  for (const definition of document.definitions) {
    if (definition.kind !== Kind.OPERATION_DEFINITION) continue;
    const { depth, fields, exportFields } = measure(document, definition, variables);
    if (depth > LIMITS.queryDepth)
      throw tooLarge(`A query can be ${LIMITS.queryDepth} levels deep. This one is ${depth}.`);
    if (fields > LIMITS.queryCost) {
      const most = LIMITS.queryCost.toLocaleString("en");
      throw tooLarge(`This query could return more than ${most} fields. Ask for smaller pages, with \`first\`.`);
    }
    if (exportFields > LIMITS.exportFields) {
      throw tooLarge(`A query can ask for ${LIMITS.exportFields} fields of exported files. Export one file at a time.`);
    }
  }
}

/** Each fragment is measured once, so fragments that multiply one another cannot make measuring slow. */
function measure({ definitions }: DocumentNode, operation: OperationDefinitionNode, given: Variables): Size {
  const defaults = (operation.variableDefinitions ?? []).map(({ variable, defaultValue }) => [
    variable.name.value,
    defaultValue && valueFromASTUntyped(defaultValue),
  ]);
  const variables = { ...Object.fromEntries(defaults), ...given };
  const fragments = new Map<string, Size>();

  function ofFragment(name: string): Size {
    if (!fragments.has(name)) {
      // Stands in while the fragment is measured. Validation then refuses a cycle.
      fragments.set(name, ofSelections());
      const found = definitions.findLast((each) => each.kind === Kind.FRAGMENT_DEFINITION && each.name.value === name);
      if (found?.kind === Kind.FRAGMENT_DEFINITION) fragments.set(name, ofSelections(found.selectionSet));
    }
    return fragments.get(name) as Size;
  }

  function ofField(field: FieldNode): Size {
    const inner = ofSelections(field.selectionSet);
    const asked = (field.arguments ?? [])
      .filter(({ name }) => name.value === "first" || name.value === "last")
      .map(({ value }) => valueFromASTUntyped(value, variables))
      .filter((count) => typeof count === "number");
    const items = asked.length > 0 ? Math.min(Math.max(1, ...asked), LIMITS.pageSize) : LIMITS.defaultPageSize;
    const count = 1 + inner.fields + items * inner.fieldsPerItem;
    const isPage = field.name.value === "edges" || field.name.value === "nodes";
    return {
      depth: inner.depth + 1,
      fields: isPage ? 0 : count,
      fieldsPerItem: isPage ? count : 0,
      exportFields: EXPORTS.has(field.name.value) ? inner.fields : 0,
    };
  }

  function ofSelections(set?: SelectionSetNode): Size {
    const total = { depth: 0, fields: 0, fieldsPerItem: 0, exportFields: 0 };
    for (const selection of set?.selections ?? []) {
      const size =
        selection.kind === Kind.FIELD
          ? ofField(selection)
          : selection.kind === Kind.FRAGMENT_SPREAD
            ? ofFragment(selection.name.value)
            : ofSelections(selection.selectionSet);
      total.depth = Math.max(total.depth, size.depth);
      total.fields += size.fields;
      total.fieldsPerItem += size.fieldsPerItem;
      total.exportFields += size.exportFields;
    }
    return total;
  }

  const size = ofSelections(operation.selectionSet);
  return { ...size, fields: size.fields + size.fieldsPerItem };
}

function tooLarge(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: "TOO_LARGE", http: { spec: true, status: 400 } } });
}
