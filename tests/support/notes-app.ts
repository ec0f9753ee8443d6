import type { Journey } from "./script.ts";

/** A small app with something to use, and a way to break each part of it. */
export function notesApp({ button = "Add", adds = true, keeps = true, clear = "", extra = "" } = {}): string {
  return `import { useState } from "react";
import { usePersistentState } from "@/lib";
${extra}
export default function App() {
  const [notes, setNotes] = ${keeps ? 'usePersistentState<string[]>("notes", [])' : "useState<string[]>([])"};
  const [text, setText] = useState("");
  return (
    <main>
      <h1>Notes</h1>
      <label>Note <input value={text} onChange={(event) => setText(event.target.value)} /></label>
      <button type="button" onClick={() => setNotes(${adds ? "[...notes, text]" : "notes"})}>${button}</button>
      ${clear && `<button type="button" onClick={() => setNotes(${clear === "works" ? "[]" : "notes"})}>Clear</button>`}
      <ul>{notes.map((note) => <li key={note}>{note}</li>)}</ul>
    </main>
  );
}
`;
}

const ADD: Journey["steps"] = [
  { do: "fill", label: "Note", value: "Buy milk" },
  { do: "click", role: "button", name: "Add" },
  { do: "expect", text: "Buy milk" },
];

export const ADDING: Journey = {
  text: "A note that is added is listed, also after a reload.",
  steps: [...ADD, { do: "reload" }, { do: "expect", text: "Buy milk" }],
};

export const CLEARING: Journey = {
  text: "Clear removes every note.",
  steps: [...ADD, { do: "click", role: "button", name: "Clear" }, { do: "expect", role: "listitem", count: 0 }],
};
