import { NameList } from "@/components/NameList";
import { Avatar, PageHeader } from "@/components/ui";
import { newId, useLabels, useMembers, useTasks } from "@/data/store";

const COLORS = [1, 2, 3, 4, 5, 6].map((n) => `var(--chart-${n})`);

export function TeamPage() {
  const [, setTasks] = useTasks();
  const [members, setMembers] = useMembers();
  const [labels, setLabels] = useLabels();
  const nextColor =
    COLORS.find((color) => labels.every((label) => label.color !== color)) ?? `var(--chart-${(labels.length % 6) + 1})`;

  const detach = (field: "assigneeIds" | "labelIds", id: string) =>
    setTasks((tasks) => tasks.map((task) => ({ ...task, [field]: task[field].filter((other) => other !== id) })));

  return (
    <>
      <PageHeader
        title="Team and labels"
        description="Choose who can be assigned to cards, and how work is labelled."
      />
      <div className="grid grid-cols-1 items-start gap-6 md:grid-cols-2">
        <NameList
          title="Team"
          noun="teammate"
          items={members}
          marker={(member) => <Avatar name={member.name} className="size-7 text-xs" />}
          onAdd={(name) => setMembers([...members, { id: newId(), name }])}
          onRemove={(id) => {
            setMembers(members.filter((member) => member.id !== id));
            detach("assigneeIds", id);
          }}
        />
        <NameList
          title="Labels"
          noun="label"
          items={labels}
          marker={(label) => <span className="size-3 rounded-full" style={{ background: label.color }} />}
          onAdd={(name) => setLabels([...labels, { id: newId(), name, color: nextColor }])}
          onRemove={(id) => {
            setLabels(labels.filter((label) => label.id !== id));
            detach("labelIds", id);
          }}
        />
      </div>
    </>
  );
}
