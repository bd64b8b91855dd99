import { createProject, deleteProject, listProjects, updateProject } from "../../../domain/workspaces/projects.ts";
import type { Project as ProjectRow } from "../../../platform/db/client.ts";
import { builder, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";

export const Project: ObjectType<ProjectRow> = builder.prismaObject("Project", {
  description: "A group of targets, such as development or production.",
  authScopes: { scope: "project:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: "Its name, unique in the workspace." }),
    targetCount: t.relationCount("targets", { description: "How many targets it holds." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
  }),
});

const ProjectConnection = connectionType(Project);

const ProjectInput = builder.inputType("ProjectInput", {
  description: "A project's fields.",
  fields: (t) => ({ name: t.string({ required: true, description: "Its name, unique in the workspace." }) }),
});

builder.queryField("projects", (t) =>
  t.field({
    type: ProjectConnection,
    description: "The workspace's projects, oldest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listProjects(caller, page)),
  }),
);

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The project's id." });
  const input = () => t.arg({ type: ProjectInput, required: true, description: "The project's fields." });
  return {
    createProject: t.field({
      type: Project,
      description: "Makes a project.",
      args: { input: input() },
      resolve: (_, { input }, { caller }) => createProject(caller, input),
    }),
    updateProject: t.field({
      type: Project,
      description: "Renames a project.",
      args: { id: id(), input: input() },
      resolve: (_, { id, input }, { caller }) => updateProject(caller, id, input),
    }),
    deleteProject: t.id({
      description: "Deletes an empty project, and returns its id.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => deleteProject(caller, id).then(() => id),
    }),
  };
});
