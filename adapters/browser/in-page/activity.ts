/** Tells whether the page is still at work. It counts frames and tasks, not time, so a slow machine changes nothing. */
export const ACTIVITY = `
const { requestAnimationFrame: nextFrame, fetch: request } = window;
const BRIEF_ANIMATION_MS = 1000;
let isParsed = false;
let changes = 0;
let contentChanges = 0;
let jobs = 0;

addEventListener("DOMContentLoaded", () => (isParsed = true));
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

/** React renders in a chain of tasks, each of which would get between two of ours. */
const nextTask = () => scheduler.postTask(() => {}, { priority: "background" });

forge.pulse = async () => {
  if (!isParsed) return { isParsed };
  await nextTask();
  const before = contentChanges;
  const ending = running().filter((animation) => endOf(animation) <= BRIEF_ANIMATION_MS);
  for (const animation of ending) animation.finish();
  // A page that waits for a style sheet draws no frames.
  await new Promise((done) => (nextFrame(done), later(done, 1000)));
  await nextTask();
  return {
    isParsed,
    isWorking: contentChanges !== before || brief.size > 0 || jobs > 0 || ending.length > 0,
    isAnimating: running().length > 0,
    isTicking: ticking.size > 0,
    hasContent: hasContent(),
    changes,
    ...schedule(),
  };
};
`;
