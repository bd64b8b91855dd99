import { useRef, useState } from "react";
import type { TypedDocumentNode } from "urql";
import { load, mutate } from "../api/client.ts";
import { describeIssues, isPassing, issuesOf } from "../api/errors.ts";
import type { Owner } from "../cases/owner.ts";
import type {
  ColumnMappingInput,
  ImportCasesMutation,
  ImportCasesMutationVariables,
  ImportTestCasesInput,
} from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";

export const ImportCases: TypedDocumentNode<ImportCasesMutation, ImportCasesMutationVariables> = graphql(`
  mutation ImportCases($input: ImportTestCasesInput!) {
    report: importTestCases(input: $input) {
      total created updated unchanged warnings
      mapping { column field }
      preview { key name input expectedOutput enabled metrics { name } turns { input } }
    }
  }
`);

const ImportColumns = graphql(`
  query ImportColumns($input: ImportTestCasesInput!) { importColumns(input: $input) { column field } }
`);

export type Report = ImportCasesMutation["report"];

interface State {
  input?: ImportTestCasesInput;
  /** Absent while the server refuses the file. */
  preview?: Report;
  /** As the server last read it, with the user's changes since. */
  mapping: ColumnMappingInput[];
  problems?: string;
  /** Whether the problem was the request's, and not the file's. */
  canRetry?: boolean;
  isBusy: boolean;
}

interface Import extends State {
  choose(file: File): Promise<unknown>;
  adjust(changes: Partial<ImportTestCasesInput>): void;
  remap(change: ColumnMappingInput): void;
  store(): Promise<Report | undefined>;
}

/** An import that is tried as a dry run after every change, until it is stored. */
export function useImport(owner: Owner): Import {
  const [state, setState] = useState<State>({ mapping: [], isBusy: false });
  const latest = useRef<ImportTestCasesInput>(null);

  async function send(input: ImportTestCasesInput, mapping = state.mapping): Promise<Report | undefined> {
    latest.current = input;
    setState({ input, mapping, preview: state.preview, isBusy: true });
    const outcome: Partial<State> = await mutate(ImportCases, { input }).then(
      ({ report }) => ({ preview: report, mapping: report.mapping }),
      async (error) => ({
        problems: describeIssues(issuesOf(error)),
        canRetry: isPassing(error),
        mapping: isPassing(error) ? mapping : await columnsOf(input),
      }),
    );
    if (latest.current === input) setState({ input, mapping, isBusy: false, ...outcome });
    return outcome.preview;
  }

  return {
    ...state,
    async choose(file) {
      // The last file's preview must not be imported while this one is read.
      latest.current = null;
      setState({ ...state, preview: undefined, isBusy: true });
      const base64 = await base64Of(file).finally(() => setState({ mapping: [], isBusy: false }));
      const content = { fileName: file.name, base64, dryRun: true };
      // A file that was mended and chosen again keeps its settings, but for those of columns that it has lost.
      const kept: ImportTestCasesInput = { ...(state.input?.fileName === file.name ? state.input : owner), ...content };
      const columns = kept.mapping?.length ? await columnsOf({ ...kept, mapping: [] }) : [];
      const mapping = kept.mapping?.filter((choice) => columns.some(({ column }) => column === choice.column));
      return send({ ...kept, mapping }, columns);
    },
    adjust(changes) {
      // Another sheet has other columns.
      const mapping = "sheet" in changes ? [] : state.input?.mapping;
      return state.input && send({ ...state.input, ...changes, mapping, dryRun: true });
    },
    remap: (change) =>
      state.input &&
      send(
        { ...state.input, mapping: changed(state.input.mapping ?? [], change), dryRun: true },
        state.mapping.map((each) => (each.column === change.column ? change : each)),
      ),
    store: async () => state.input && send({ ...state.input, dryRun: false }),
  };
}

/** A field holds one column, so choosing another for it frees the last. */
function changed(mapping: ColumnMappingInput[], change: ColumnMappingInput): ColumnMappingInput[] {
  const takesMany = ["ignore", "assertions"].includes(change.field);
  return [
    ...mapping.filter(({ column, field }) => column !== change.column && (takesMany || field !== change.field)),
    change,
  ];
}

/** Empty for a file that cannot be read at all. The import itself says why. */
function columnsOf(input: ImportTestCasesInput): Promise<ColumnMappingInput[]> {
  return load(ImportColumns, { input }).then(
    ({ importColumns }) => importColumns,
    () => [],
  );
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
