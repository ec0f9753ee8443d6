/** Reads the elements that were found, and prepares them for the mouse and the keyboard. */
export const ACTING = String.raw`
const TYPED = "input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=hidden]), textarea, [contenteditable]:not([contenteditable=false])";
const TOGGLE = "input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [aria-selected]";
const OPTION = "input[type=radio], [role=radio], [role=option], [role=menuitemradio], [role=menuitem], [role=tab], button[aria-pressed]";

/** The control that is meant by its label, by text inside it, or by a container that has only the one. */
function controlOf(element, selector) {
  const inside = all(selector, element);
  return [element, element.closest("label")?.control, inside.length === 1 ? inside[0] : null, element.closest(selector)].find((control) => control?.matches(selector));
}

const isDisabled = (element) => Boolean((element.closest("label")?.control ?? element.closest(CONTROL) ?? element).matches(":disabled") || element.closest("[aria-disabled=true]"));
const isOn = (toggle) => (toggle.matches("input") ? toggle.checked : [toggle.ariaChecked, toggle.ariaPressed, toggle.ariaSelected].includes("true"));
const namesOf = (option) => [...labelsOf(option), option.matches("option") ? option.label : textOf(option)].filter((name) => name.trim());

/** Each way of saying what the element holds, the one that it shows first. */
function valuesOf(element) {
  const field = controlOf(element, TYPED + ", select, output, progress, meter");
  if (field?.matches("select")) return [...field.selectedOptions].flatMap(({ label, value }) => [label, value]);
  if (field) return [field.isContentEditable ? field.innerText : String(field.value)];
  const chosen = all(OPTION, element).filter(isOn).flatMap((option) => [...namesOf(option), option.value]);
  return [...chosen, element.ariaValueText, element.ariaValueNow, chosen.length > 0 ? null : textOf(element)].filter((value) => typeof value === "string");
}

function stateOf(element) {
  const toggle = controlOf(element, TOGGLE);
  return {
    text: element.matches(TYPED) ? valuesOf(element)[0] : element.matches("option") ? element.label : textOf(element),
    values: valuesOf(element),
    checked: element.matches("option") ? element.selected : toggle ? isOn(toggle) : null,
    disabled: isDisabled(element),
  };
}

forge.reveal = (element = found[0]) => {
  if (!element?.isConnected) return;
  const face = faceOf(element);
  if (!isOnTop(face)) face.scrollIntoView({ block: face.offsetHeight > innerHeight ? "start" : "center", inline: "nearest", behavior: "instant" });
};

/** Where to click, or why that cannot be done. */
forge.aim = (element = found[0]) => {
  if (isDisabled(element)) return { obstacle: "is disabled" };
  if (element.matches("select option")) return { select: element.index };
  let cover;
  for (const face of [faceOf(element), ...(element.labels ?? [])]) {
    forge.reveal(face);
    const boxes = [face, ...face.children].flatMap((part) => [...part.getClientRects()]).filter(hasArea);
    const points = boxes.slice(0, 5).flatMap(({ left, top, right, bottom }) => {
      const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
      return [0.5, 0.1, 0.9].map((part) => ({ x: x + (Math.min(right, innerWidth) - x) * part, y: y + (Math.min(bottom, innerHeight) - y) * part }));
    });
    const hit = ({ x, y }) => document.elementFromPoint(x, y);
    // What lies over it in its own layer, such as a link stretched across a card, takes a person's click too.
    const point = points.find((point) => face.contains(hit(point))) ?? points.find((point) => hit(point) && layerOf(hit(point)) === layerOf(face));
    if (point) return { point };
    cover ??= points.map(hit).find(Boolean);
  }
  return { obstacle: cover ? "is covered by " + sketch(layerOf(cover) ?? cover) : "is out of reach" };
};

forge.aimToFill = () => {
  const field = controlOf(found[0], TYPED);
  if (!field) return { obstacle: "is not a field that takes text" };
  found = [field];
  return isDisabled(field) ? { obstacle: "is disabled" } : field.readOnly ? { obstacle: "is read-only" } : {};
};

forge.focus = () => {
  const element = found[0].closest("label")?.control ?? found[0].closest(CONTROL + ", [tabindex], [contenteditable]") ?? found[0];
  if (isDisabled(element)) return { obstacle: "is disabled" };
  element.focus();
  return element.contains(document.activeElement) ? {} : { obstacle: "cannot take the keyboard's focus" };
};

let chooser;
/** Aims at an option of the element that was found, or with 'opened' at one of the list that it has brought up. */
forge.aimToChoose = (wanted, value, opened) => {
  if (!opened) chooser = found[0];
  if (isDisabled(chooser)) return { obstacle: "is disabled" };
  const select = controlOf(chooser, "select");
  const modal = openModal();
  const offered = (root, selector) => all(selector, root).filter((option) => isShown(option, modal));
  const options = select ? [...select.options]
    : opened ? firstFilled(offered(document.getElementById(chooser.getAttribute("aria-controls")) ?? chooser, OPTION), offered(document, "[role=option], [role^=menuitem]"))
    : chooser.matches("input[type=radio]") ? offered(document, "input[type=radio]").filter(({ name }) => name === chooser.name)
    : firstFilled(offered(chooser, OPTION), offered(chooser, "button:not([aria-haspopup], [role=combobox])"));
  if (options.length === 0 && !opened && !select) return { ...forge.aim(chooser), opens: true, typed: chooser.matches(TYPED) };
  const by = (source) => options.filter((option) => namesOf(option).some((name) => fits(source, name)));
  const matches = firstFilled(by(wanted.whole), options.filter((option) => (option.getAttribute("value") ?? option.dataset.value) === value), value.trim() ? by(wanted.part) : []);
  const listed = (some) => some.slice(0, 12).map((option) => "“" + clipped(tidy(namesOf(option)[0] ?? "")) + "”").join(", ") + (some.length > 12 ? " and more" : "");
  if (matches.length === 0) return { obstacle: "has no option “" + value + "”" + (options.length > 0 ? ". It has " + listed(options) : "") };
  if (matches.length > 1 && by(wanted.whole).length === 0) return { obstacle: "has several options like “" + value + "”: " + listed(matches) };
  if (isDisabled(matches[0])) return { obstacle: "has the option “" + value + "” disabled" };
  found = [matches[0]];
  return forge.aim(matches[0]);
};

/** A dev server answers with the app's page for a file that it does not have. */
forge.fetchFile = async (url) => {
  if (blobSizes.has(url)) return { exists: true, isEmpty: !blobSizes.get(url), isPage: false };
  try {
    const response = await request(url, { signal: AbortSignal.timeout(8000) });
    const reader = response.body?.getReader();
    const isEmpty = !(await reader?.read())?.value?.length;
    await reader?.cancel();
    return { exists: response.ok, isEmpty, isPage: !url.startsWith("data:") && /text\/html/.test(response.headers.get("content-type")) };
  } catch {
    return { exists: false, isEmpty: true, isPage: false };
  }
};

forge.downloads = () => downloads.slice(-50);
`;
