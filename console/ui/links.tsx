import { Anchor, Button, type ButtonProps, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, type To } from "react-router";

/** A link within a sentence. */
export function TextLink({ to, children }: { to: To; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} to={to} c="inherit" underline="always" style={{ textUnderlineOffset: 2 }}>
      {children}
    </Anchor>
  );
}

/** What a table's row is about, with a line of detail below unless that says the same, as a case named after its prompt does. */
export function RowTitle({ to, detail, children }: { to?: To; detail?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <Text fw={500} truncate>
        {to ? (
          <Anchor component={Link} to={to} c="inherit" preventScrollReset={typeof to !== "string"}>
            {children}
          </Anchor>
        ) : (
          children
        )}
      </Text>
      {detail && detail !== children && (
        <Text size="xs" c="dimmed" truncate>
          {detail}
        </Text>
      )}
    </>
  );
}

export function LinkButton({ to, ...props }: { to: To } & ButtonProps): ReactNode {
  return <Button component={Link} to={to} preventScrollReset={typeof to !== "string"} {...props} />;
}
