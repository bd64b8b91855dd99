import type { ReactNode } from "react";
import { FieldRow, NumberField, SelectField, SwitchField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";

export function ScheduleFields(): ReactNode {
  const hasCron = Boolean(useField<string | null>("scheduleCron").value);
  const zone = useField<string | null>("scheduleTimeZone").value ?? "UTC";
  const zones = [...new Set(["UTC", zone, ...Intl.supportedValuesOf("timeZone")])];
  return (
    <>
      <FieldRow>
        <SwitchField
          path="scheduleEnabled"
          label="Run on a schedule"
          description="It never overlaps its own unfinished run."
        />
        <NumberField
          path="scheduleIntervalMinutes"
          label="Minutes between runs"
          placeholder="1440"
          allowDecimal={false}
          description={hasCron && "Not used, as there are set times."}
        />
      </FieldRow>
      <FieldRow>
        <TextField
          path="scheduleCron"
          label="Or at set times"
          placeholder="30 2 * * 1-5"
          description="A cron expression: minute, hour, day, month and weekday."
        />
        {hasCron && (
          <SelectField
            path="scheduleTimeZone"
            label="Time zone"
            options={zones.map((value) => ({ value, label: value }))}
            description="Its daylight saving is followed."
          />
        )}
      </FieldRow>
    </>
  );
}
