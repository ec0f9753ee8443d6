/** Makes the page's world the same on every run: its clock, its random numbers, and no way out of the app. */
export const SURROUNDINGS = String.raw`
// The window's name outlives a reload, and is no part of the storage that an app may list or clear.
const carried = /^forge (\d+) (\d+)$/.exec(window.name) ?? [0, 0, 0];
const loads = Number(carried[1]) + 1;
let skipped = Number(carried[2]);
const carry = () => (window.name = "forge " + loads + " " + skipped);
carry();

const RealDate = Date;
const realNow = Date.now;
const now = () => realNow() + OFFSET + skipped;
RealDate.now = now;
window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
  construct: (target, given, kind) => Reflect.construct(target, given.length > 0 ? given : [now()], kind),
  apply: () => new RealDate(now()).toString(),
});
{
  const formats = Intl.DateTimeFormat.prototype;
  const { get } = Object.getOwnPropertyDescriptor(formats, "format");
  const { formatToParts } = formats;
  Object.defineProperty(formats, "format", { get() { return (date = now()) => get.call(this)(date); } });
  formats.formatToParts = function (date = now()) { return formatToParts.call(this, date); };

  if (window.Temporal) {
    const instant = () => Temporal.Instant.fromEpochMilliseconds(now());
    const zoned = (zone = "UTC") => instant().toZonedDateTimeISO(zone);
    Object.assign(Temporal.Now, {
      instant,
      zonedDateTimeISO: zoned,
      plainDateTimeISO: (zone) => zoned(zone).toPlainDateTime(),
      plainDateISO: (zone) => zoned(zone).toPlainDate(),
      plainTimeISO: (zone) => zoned(zone).toPlainTime(),
    });
  }

  // The browser expires cookies by the machine's clock.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  const real = (_, key, date) => key + new RealDate(RealDate.parse(date) - OFFSET).toUTCString();
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(text) { cookie.set.call(this, String(text).replace(/(;\s*expires=)([^;]+)/i, real)); },
  });

  // Each load has a sequence of its own, so that an id made after a reload is not one made before.
  let state = Math.imul(loads, 0x632be5ab);
  const bits = () => {
    let mixed = (state = (state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (mixed ^ (mixed >>> 16)) >>> 0;
  };
  Math.random = () => (bits() * 2 ** 21 + (bits() >>> 11)) / 2 ** 53;

  // The dev server tells every page of a reload or an error that one of them caused.
  window.WebSocket = new Proxy(WebSocket, {
    construct: (target, given, kind) =>
      given[1] === "vite-hmr" ? Object.assign(new EventTarget(), { send() {}, close() {}, readyState: 0, OPEN: 1 }) : Reflect.construct(target, given, kind),
  });
}

const downloads = [];
const blobSizes = new Map();
{
  const { createObjectURL } = URL;
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobSizes.set(url, blob.size);
    return url;
  };
  window.navigation?.addEventListener("navigate", (event) => {
    const { url } = event.destination;
    if (event.downloadRequest) downloads.push({ name: event.downloadRequest, url });
    else if (event.downloadRequest === null && !url.startsWith(location.origin + "/")) event.preventDefault();
  });
  // A person would follow the app into its other window.
  addEventListener("click", ({ target }) => {
    const link = target.closest?.("a[target]");
    if (link?.href.startsWith?.(location.origin + "/")) link.target = "_self";
  }, true);
}
`;
