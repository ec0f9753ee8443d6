/** Tells whether the page is still at work. It counts frames and tasks, not time, so a slow machine changes nothing. */
export const ACTIVITY = `
const { requestAnimationFrame: nextFrame, fetch: request, scheduler } = window;
const BRIEF_ANIMATION_MS = 1000;
let isParsed = false;
let isLeaving = false;
let changes = 0;
let contentChanges = 0;
let jobs = 0;

const parsing = new Promise((done) => addEventListener("DOMContentLoaded", () => done((isParsed = true))));
window.navigation?.addEventListener("navigate", ({ destination, downloadRequest, defaultPrevented }) => {
  isLeaving = !destination.sameDocument && downloadRequest === null && !defaultPrevented;
});
new MutationObserver((records) => {
  changes += 1;
  if (records.some(({ type }) => type !== "attributes")) contentChanges += 1;
}).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });

// Work that the browser does for the page, with no request to show for it.
{
  const track = (owner, name, ended) => {
    const original = owner?.[name];
    if (!original) return;
    owner[name] = function (...given) {
      const job = original.apply(this, given);
      jobs += 1;
      return ended(job, () => (jobs -= 1));
    };
  };
  const promised = (job, end) => job.finally(end);
  const announced = (...types) => (job, end) => {
    new Promise((settle) => types.forEach((type) => job.addEventListener(type, settle))).then(end);
    return job;
  };
  track(IDBFactory.prototype, "open", announced("success", "error", "blocked"));
  track(IDBDatabase.prototype, "transaction", announced("complete", "abort"));
  for (const name of ["digest", "deriveBits", "deriveKey", "importKey", "generateKey", "encrypt", "decrypt"]) {
    track(window.SubtleCrypto?.prototype, name, promised);
  }
  for (const name of ["json", "text", "blob", "arrayBuffer"]) track(Response.prototype, name, promised);
}

const endOf = (animation) => animation.effect?.getComputedTiming().endTime;
const running = () => document.getAnimations().filter((animation) => animation.playState === "running" && animation.playbackRate !== 0 && Number.isFinite(endOf(animation)));

/** Resolves to true once the page has no task left, or to false if it goes on. React renders in a chain of tasks. */
const rest = () => Promise.race([scheduler.postTask(() => true, { priority: "background" }), new Promise((done) => later(done, 250, false))]);

forge.pulse = async () => {
  await Promise.race([parsing, new Promise((done) => later(done, 1000))]);
  if (!isParsed) return { isParsed };
  await rest();
  const before = contentChanges;
  const ending = running().filter((animation) => endOf(animation) <= BRIEF_ANIMATION_MS);
  for (const animation of ending) animation.finish();
  // A page that waits for a style sheet draws no frames.
  await new Promise((done) => (nextFrame(done), later(done, 1000)));
  const isResting = await rest();
  return {
    isParsed,
    isWorking: !isResting || contentChanges !== before || brief.size > 0 || jobs > 0 || ending.length > 0 || isLeaving,
    isAnimating: running().length > 0,
    isTicking: ticking.size > 0,
    hasContent: hasContent(),
    changes,
    ...schedule(),
  };
};
`;
