import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { TextField } from "../forms/fields.tsx";
import { graphql } from "../generated/index.ts";
import { ask, confirm, MoreMenu } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Time } from "../ui/time.tsx";

const Projects = graphql(`
  query Projects($first: Int, $after: String, $last: Int, $before: String) {
    projects(first: $first, after: $after, last: $last, before: $before) {
      nodes { id name targetCount createdAt }
      pageInfo { ...Paging }
    }
  }
`);
const CreateProject = graphql(`mutation CreateProject($input: ProjectInput!) { createProject(input: $input) { id } }`);
const UpdateProject = graphql(`
  mutation UpdateProject($id: ID!, $input: ProjectInput!) { updateProject(id: $id, input: $input) { id } }
`);
const DeleteProject = graphql(`mutation DeleteProject($id: ID!) { deleteProject(id: $id) }`);

const fields = <TextField path="name" label="Name" withAsterisk />;

export function ProjectsTab(): ReactNode {
  const query = useData(Projects, usePage());
  const add = () =>
    ask({
      title: "Add project",
      submit: "Create",
      values: { name: "" },
      fields,
      action: (input) => mutate(CreateProject, { input }),
    });
  return (
    <Section
      title="Projects"
      about="Groups of targets, such as development and production. A target is promoted from one to another."
      actions={can("project:write") && <Button onClick={add}>Add project</Button>}
    >
      <Loaded from={query}>
        {({ projects }) => (
          <div>
            <DataTable
              rows={projects.nodes}
              columns={[
                {
                  title: "Name",
                  fill: true,
                  cell: ({ id, name }) => <RowTitle to={`/targets?project=${id}`}>{name}</RowTitle>,
                },
                { title: "Targets", right: true, cell: ({ targetCount }) => targetCount },
                { title: "Created", from: "sm", cell: ({ createdAt }) => <Time at={createdAt} /> },
                can("project:write") && {
                  title: "Actions",
                  untitled: true,
                  cell: (project) => <ProjectMenu {...project} />,
                },
              ]}
            />
            <Pager page={projects.pageInfo} />
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function ProjectMenu({ id, name }: { id: string; name: string }): ReactNode {
  const rename = () =>
    ask({
      title: "Rename project",
      submit: "Save",
      values: { name },
      fields,
      action: (input) => mutate(UpdateProject, { id, input }),
    });
  const remove = () =>
    confirm({
      title: `Delete ${name}?`,
      text: "Only a project with no targets can be deleted.",
      submit: "Delete project",
      action: () => mutate(DeleteProject, { id }),
    });
  return (
    <MoreMenu
      of={name}
      actions={[
        { label: "Rename", action: rename },
        { label: "Delete", danger: true, action: remove },
      ]}
    />
  );
}
