import { AUDITED, type AuditChange as Change, changesOf, listAuditLog } from "../../../domain/workspaces/audit.ts";
import { builder } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";

const AuditChange = builder.objectRef<Change>("AuditChange").implement({
  description: "One field's change. A credential's value is never recorded.",
  fields: (t) => ({
    field: t.exposeString("field", { description: "The field's name." }),
    before: t.expose("before", { type: "JSON", nullable: true, description: "What it was." }),
    after: t.expose("after", { type: "JSON", nullable: true, description: "What it became." }),
  }),
});

const AuditEntry = builder.prismaObject("AuditEntry", {
  description: "A change to a gate, a model, a credential, a live version or someone's access. It is never deleted.",
  authScopes: { scope: "token:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    action: t.exposeString("action", { description: "What was done to what kind of thing, such as `suite.updated`." }),
    subjectId: t.exposeID("subjectId", {
      description: "The id of what was changed, which may since have been deleted.",
    }),
    subjectName: t.exposeString("subjectName", { description: "Its name at the time." }),
    changes: t.field({ type: [AuditChange], description: "The fields that changed.", resolve: changesOf }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that did it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was done." }),
  }),
});

const AuditEntryConnection = connectionType(AuditEntry);

builder.queryField("auditLog", (t) =>
  t.field({
    type: AuditEntryConnection,
    description: "Who changed what, newest first.",
    args: {
      ...t.arg.connectionArgs(),
      kind: t.arg.string({ description: `Only changes to one kind of thing: ${AUDITED.join(", ")}.` }),
    },
    resolve: (_, args, { caller }) => pageOf(args, (page) => listAuditLog(caller, args, page)),
  }),
);
