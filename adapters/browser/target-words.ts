import type { Target } from "../../contracts/steps.ts";

/** Roles whose own names are not plain words. */
const NOUNS: Record<string, string> = {
  alertdialog: "dialog",
  columnheader: "column heading",
  combobox: "drop-down",
  complementary: "sidebar",
  contentinfo: "footer",
  banner: "header",
  gridcell: "cell",
  img: "image",
  listbox: "list",
  listitem: "list item",
  main: "main area",
  menuitem: "menu item",
  menuitemcheckbox: "menu item",
  menuitemradio: "menu item",
  progressbar: "progress bar",
  radio: "option",
  radiogroup: "group of options",
  region: "section",
  rowheader: "row heading",
  searchbox: "search field",
  spinbutton: "number field",
  status: "status message",
  tablist: "tabs",
  tabpanel: "tab panel",
  textbox: "field",
};
const ENDINGS: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const MAX_QUOTED = 160;

/** Such as: the 2nd button “Edit” in the row with “Buy milk”. */
export function describeTarget({ role, name, label, text, within, nth }: Target): string {
  const place = nth ? `${nth}${ENDINGS[ORDINALS.select(nth)] ?? "th"} ` : "";
  const noun = role ? (Object.hasOwn(NOUNS, role) ? NOUNS[role] : role) : label && "field";
  const called = name ?? label;
  const element = noun
    ? `the ${place}${noun}${called ? ` ${quoted(called)}` : ""}${text ? ` with ${quoted(text)}` : ""}`
    : `${place && `the ${place}`}${quoted(text ?? "")}`;
  return within ? `${element} ${within.role || within.label ? "in" : "beside"} ${describeTarget(within)}` : element;
}

export function quoted(text: string): string {
  const line = text.replaceAll("\u200b", "").replace(/\s+/g, " ").trim();
  return `“${line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED).toWellFormed()}…` : line}”`;
}
