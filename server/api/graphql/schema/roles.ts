import { ROLES, scopesOf } from "../../../domain/workspaces/roles.ts";
import type { Role as RoleName } from "../../../platform/db/client.ts";
import { builder, type EnumType, enumType } from "../builder.ts";

const MEANINGS: Record<RoleName, string> = {
  VIEWER: "Reads everything but people, tokens and webhooks.",
  REVIEWER: "Labels what is in a review queue, and nothing else.",
  EDITOR: "Changes and runs everything, but does not manage people or tokens.",
  ADMIN: "Does everything, and manages people and tokens.",
};

export const Role: EnumType<RoleName> = enumType("Role", "A named set of scopes, for a person or a token.", MEANINGS);

const RoleDefinition = builder.objectRef<{ role: RoleName }>("RoleDefinition").implement({
  description: "What a role allows.",
  fields: (t) => ({
    role: t.expose("role", { type: Role, description: "The role." }),
    description: t.string({ description: "What it is for.", resolve: ({ role }) => MEANINGS[role] }),
    scopes: t.stringList({ description: "Its scopes in this release.", resolve: ({ role }) => scopesOf(role) }),
  }),
});

builder.queryField("roles", (t) =>
  t.field({ type: [RoleDefinition], description: "Every role.", resolve: () => ROLES.map((role) => ({ role })) }),
);
