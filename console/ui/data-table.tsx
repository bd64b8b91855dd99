import { Paper, Table, VisuallyHidden } from "@mantine/core";
import { Fragment, type ReactNode } from "react";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** Takes the spare width. Every other column is as narrow as its content. */
  fill?: boolean;
  /** For a column that fills: how narrow it may get before the table scrolls instead. */
  minWidth?: number;
  /** The narrowest screen that shows it. */
  from?: "sm" | "md" | "lg";
  right?: boolean;
  /** Keeps the title for screen readers alone. */
  untitled?: boolean;
}

interface Props<Row> {
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  /** Needed where rows have no `id`. */
  keyOf?(row: Row): string;
  /** What a row has opened below itself, if anything. */
  below?(row: Row): ReactNode;
  empty?: ReactNode;
}

export function DataTable<Row extends object>({ rows, keyOf, below, empty, ...props }: Props<Row>): ReactNode {
  if (rows.length === 0) return empty;
  const columns = props.columns.filter((column) => column !== false);
  const layout = ({ from, right, minWidth }: Column<Row>) => ({
    visibleFrom: from,
    miw: minWidth,
    ta: right ? ("right" as const) : undefined,
  });
  return (
    <Paper withBorder style={{ overflowX: "auto" }} pos="relative">
      <Table verticalSpacing={7} horizontalSpacing="sm" style={{ whiteSpace: "nowrap" }}>
        <Table.Thead bg="var(--sunken)">
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column.title} fw={500} c="dimmed" {...layout(column)}>
                {column.untitled ? <VisuallyHidden>{column.title}</VisuallyHidden> : column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => {
            const opened = below?.(row);
            return (
              <Fragment key={keyOf?.(row) ?? ("id" in row ? String(row.id) : index)}>
                <Table.Tr>
                  {columns.map((column) => (
                    <Table.Td key={column.title} className={column.fill ? "fill" : undefined} {...layout(column)}>
                      {column.cell(row)}
                    </Table.Td>
                  ))}
                </Table.Tr>
                {opened && (
                  <Table.Tr>
                    <Table.Td colSpan={columns.length} className="fill" p="md" style={{ whiteSpace: "normal" }}>
                      {opened}
                    </Table.Td>
                  </Table.Tr>
                )}
              </Fragment>
            );
          })}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
