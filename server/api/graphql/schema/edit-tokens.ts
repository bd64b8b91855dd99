import { fieldsOf } from "../../../domain/catalog/cases/rows.ts";
import { fieldsOfSuite } from "../../../domain/catalog/suites/write.ts";
import { editableOfTarget } from "../../../domain/lifecycle/versions/edit.ts";
import { editableOfModel } from "../../../domain/models/models.ts";
import { fieldsOfMonitor } from "../../../domain/traces/monitors/monitors.ts";
import type { Caller } from "../../../domain/workspaces/caller.ts";
import { editTokenOf } from "../../../platform/core/edit-token.ts";
import { builder, type ObjectType } from "../builder.ts";
import { TestCase } from "./cases.ts";
import { Model } from "./models.ts";
import { Monitor } from "./monitors.ts";
import { Suite } from "./suites.ts";
import { Target } from "./targets.ts";
import { TraceSettings } from "./trace-commands.ts";

hasEditToken(Model, editableOfModel);
hasEditToken(Monitor, fieldsOfMonitor);
hasEditToken(Suite, fieldsOfSuite);
hasEditToken(Target, (target, caller) => editableOfTarget(caller, target));
hasEditToken(TestCase, fieldsOf);
hasEditToken(TraceSettings, (settings) => settings);

function hasEditToken<Row>(
  type: ObjectType<Row>,
  editable: (row: Row, caller: Caller) => object | Promise<object>,
): void {
  builder.objectField(type, "editToken", (t) =>
    t.string({
      description: "Stands for its fields as they are now. Send it with an update, so as not to undo someone else's.",
      resolve: async (row, _, { caller }) => editTokenOf(await editable(row, caller)),
    }),
  );
}
