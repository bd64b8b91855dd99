import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { ChoiceFilter } from "../ui/filters.tsx";
import { type FieldProps, type Option, SelectField } from "./fields.tsx";

const ModelOptions = graphql(`query ModelOptions { models(first: 1000) { nodes { value: id label: name } } }`);
const ProjectOptions = graphql(`query ProjectOptions { projects(first: 1000) { nodes { value: id label: name } } }`);
const TargetOptions = graphql(`
  query TargetOptions($projectId: ID) {
    targets(first: 1000, projectId: $projectId) { nodes { id name kind project { name } } }
  }
`);

/** Undefined until they have loaded. */
export function useModelOptions(): Option[] | undefined {
  return useData(ModelOptions, {}).data?.models.nodes;
}

export function useProjectOptions(): Option[] | undefined {
  return useData(ProjectOptions, {}).data?.projects.nodes;
}

export function ModelField(props: FieldProps & { none: string }): ReactNode {
  return <SelectField {...props} options={useModelOptions() ?? []} />;
}

interface TargetFieldProps extends FieldProps {
  projectId?: string;
  none?: string;
  /** Is given the name of the target that another was just chosen in place of. */
  onReplace?(oldName: string): void;
}

/** With a `projectId` it offers what a team or workflow of that project can use: its agents and teams. */
export function TargetField({ projectId, onReplace, ...props }: TargetFieldProps): ReactNode {
  const targets = useData(TargetOptions, { projectId }).data?.targets.nodes ?? [];
  const hasProjects = new Set(targets.map(({ project }) => project.name)).size > 1;
  const options = targets
    .filter(({ kind }) => !projectId || kind !== "WORKFLOW")
    .map(({ id, name, project }) => ({ value: id, label: hasProjects ? `${name} (${project.name})` : name }));
  const nameOf = (id: string) => targets.find((target) => target.id === id)?.name ?? "";
  return <SelectField {...props} options={options} onReplace={(id) => onReplace?.(nameOf(id))} />;
}

/** Sets the URL's `project`. It stays away while there is only one. */
export function ProjectFilter(): ReactNode {
  const options = useProjectOptions() ?? [];
  return options.length > 1 && <ChoiceFilter param="project" label="Project" all="All projects" options={options} />;
}
