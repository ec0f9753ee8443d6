import { Archive, Leaf } from "lucide-react";
import { useState } from "react";
import { AddHabitButton } from "@/components/AddHabitButton";
import { HabitMenu } from "@/components/HabitMenu";
import { SampleNotice } from "@/components/SampleNotice";
import { Card, EmptyState, PageHeader, Tabs, TabsList, TabsTrigger } from "@/components/ui";
import { dayCount, useToday } from "@/data/dates";
import { ICONS, useHabits } from "@/data/habits";
import { scheduleLabel, streaks } from "@/data/stats";

export default function Habits() {
  const today = useToday();
  const { active, archived } = useHabits();
  const [tab, setTab] = useState("active");
  const shown = tab === "active" ? active : archived;

  return (
    <>
      <PageHeader title="Habits" description="Edit a habit, or archive it to take a break.">
        <AddHabitButton />
      </PageHeader>
      <Tabs value={tab} onValueChange={setTab}>
        <TabsList>
          <TabsTrigger value="active">Active ({active.length})</TabsTrigger>
          <TabsTrigger value="archived">Archived ({archived.length})</TabsTrigger>
        </TabsList>
      </Tabs>
      <Card className="my-4">
        {shown.length === 0 &&
          (tab === "active" ? (
            <EmptyState icon={Leaf} title="No active habits" description="Add one, or restore one from the archive." />
          ) : (
            <EmptyState
              icon={Archive}
              title="Nothing archived"
              description="Archived habits wait here with their history."
            />
          ))}
        <ul className="divide-y">
          {shown.map((habit) => {
            const Icon = ICONS[habit.icon];
            return (
              <li key={habit.id} className="flex items-center gap-3 p-4">
                <Icon className="size-5 shrink-0 text-primary" />
                <div className="min-w-0 flex-1">
                  <p className="break-words font-medium">{habit.name}</p>
                  <p className="text-sm text-muted-foreground">
                    {scheduleLabel(habit.days)} · Best streak {dayCount(streaks(habit, today).best)}
                  </p>
                </div>
                <HabitMenu habit={habit} />
              </li>
            );
          })}
        </ul>
      </Card>
      <SampleNotice />
    </>
  );
}
