import fc from "fast-check";
import { expect, test } from "vitest";
import { nameFromPrompt, projectName } from "../../features/projects/names.ts";

test.each([
  ['"weekly meal planner with shopping list"', "Weekly Meal Planner with Shopping List"],
  ["Sure! Here is a name:\n\n**“Kanban Board for Small Remote Teams.”**", "Kanban Board for Small Remote Teams"],
  ["Name: CRM dashboard for e-commerce stores", "CRM Dashboard for E-Commerce Stores"],
  ["THE LOUDEST NAME OF THEM ALL", "The Loudest Name of Them All"],
  ["Crumb & Kettle bakery with pickup", "Crumb & Kettle Bakery with Pickup"],
  ["Habit Tracker", "Habit Tracker Interactive Web App"],
  ["Todo App", "Todo Interactive Single Page App"],
  ["one two three four five six seven eight nine of eleven", "One Two Three Four Five Six Seven Eight Nine"],
])("%j is named %j", (given, name) => {
  expect(projectName(given)).toBe(name);
});

test("whatever the model or the prompt says, the name has 5 to 10 words, no quotes and at most 80 characters", () => {
  const word = fc.oneof(
    fc.string({ unit: "binary", maxLength: 40 }),
    fc.stringMatching(/^[a-zßŉ"'`-]{1,90}$/),
    fc.constantFrom("of", "app", "\n"),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 14 }), fc.constantFrom(projectName, nameFromPrompt), (words, naming) => {
      const name = naming(words.join(" "));
      expect(name).toMatch(/^\S+( \S+){4,9}$/);
      expect(name).not.toMatch(/["'`“”‘’]|^[a-z]/);
      expect(name.length).toBeLessThanOrEqual(80);
      expect(name.isWellFormed()).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
