import { expect, test } from "vitest";
import { findPretence } from "../../features/checks/pretend.ts";
import { project, type Texts, template } from "./project.ts";

const find = (texts: Texts) => findPretence(project(texts), Object.keys(texts));
const saying = (...parts: string[]) => parts.map((part) => expect.stringContaining(part));
const form = (fields: string, button: string) => `<form onSubmit={submit}>${fields}<Button>${button}</Button></form>;`;

const EMAIL = '<Field label="Email"><Input /></Field>';
const SIGN_IN = form(`${EMAIL}<Input type={shown ? "text" : "password"} />`, '{busy ? "Wait" : "Sign in"}');
const CONTACT = form(`${EMAIL}<Textarea name="message" />`, "Send");
const PAYMENT = form('<Input autoComplete="cc-number" />', "Pay {total}");
const post = (address: string) => `fetch("${address}", { method: "POST", body });`;

test.each([
  ["bakery", ["only in this browser", "Orders are not sent"]],
  ["habit-tracker", ["only in this browser"]],
  ["kanban-board", ["only in this browser"]],
])("%s", async (name, parts) => {
  expect(await find(await template(`examples/${name}/files`))).toEqual(saying(...parts));
});

test.each([
  ['window.localStorage.setItem("notes", text);', "only in this browser"],
  ['indexedDB.open("notes");', "only in this browser"],
  ['usePersistentState("cities", []); fetch("https://example.com/v1/forecast");', "only in this browser"],
  [SIGN_IN, "sign-in"],
  [`${SIGN_IN} fetch("/users.json");`, "sign-in"],
  [`// ${post("/api/contact")}\n${CONTACT}`, "contact form"],
  [`${CONTACT} fetch("https://example.com/weather");`, "contact form"],
  [form(EMAIL, "Subscribe"), "subscribe form"],
  [form(EMAIL, "Book a table"), "Bookings"],
  [PAYMENT, "takes no money"],
])("pretend: %s", async (text, part) => {
  expect(await find({ "src/App.tsx": text })).toEqual(saying(part));
});

test.each([
  ["// localStorage.setItem, sign in, card number", ""],
  ['const KEY = "app-theme"; usePersistentState(KEY, "light"); localStorage.setItem("darkMode", "1");', ""],
  [SIGN_IN, post("/api/login")],
  [SIGN_IN, 'import { createClient } from "@supabase/supabase-js";'],
  [CONTACT, 'export const api = (path, body) => fetch(BASE + path, { method: "POST", body });'],
  [CONTACT + post("https://example.com/f/x1"), ""],
  [CONTACT.replace("onSubmit={submit}", 'action="https://example.com/f"'), ""],
  [PAYMENT, 'import { loadStripe } from "@stripe/stripe-js";'],
  ['localStorage.setItem("notes", text);', post("/api/notes")],
  [form(EMAIL, "Add contact"), ""],
  [form('<Input type="password" />', "Save key"), ""],
  ["<Button>Pay</Button>", ""],
])("nothing to say: %s %s", async (page, other) => {
  expect(await find({ "src/App.tsx": page, "src/api.ts": other })).toEqual([]);
});

test("one real feature does not vouch for another", async () => {
  expect(await find({ "src/A.tsx": CONTACT + post("/api/contact"), "src/B.tsx": SIGN_IN })).toEqual(saying("sign-in"));
});
