/**
 * Holds the app's timers until `runTimers` is called, which moves the clock on to meet them. So nothing is waited for,
 * and a message that shows for two seconds is seen however slow the machine is. Very short timers run by themselves.
 */
export const TIMERS = `
const { setTimeout: later, setInterval: every, clearTimeout: cancel } = window;
const HELD_FROM_MS = { once: 50, repeating: 250 };
/** A timer that has set itself again this often is the app's own schedule, not its loading. */
const RECURRING = 3;
const held = new Map();
const brief = new Set();
const ticking = new Set();
let time = 0;
/** For each timer that has just run, by its code and delay, how many runs in a row that made. */
const streaks = new Map();

const setTimer = (repeats) => (work, wanted, ...rest) => {
  const delay = Number(wanted) || 0;
  if (typeof work !== "function") return (repeats ? every : later)(work, delay);
  if (repeats && delay < HELD_FROM_MS.repeating) {
    const id = every(work, delay, ...rest);
    ticking.add(id);
    return id;
  }
  const key = delay + Function.prototype.toString.call(work);
  const streak = streaks.get(key) ?? 0;
  const run = () => (streaks.set(key, streak + 1), work.apply(window, rest));
  if (delay < HELD_FROM_MS.once) {
    const id = later(() => (brief.delete(id), ticking.delete(id), run()), delay);
    (streak < RECURRING * 10 ? brief : ticking).add(id);
    return id;
  }
  const id = later(() => {});
  held.set(id, { run, delay, repeats, recurs: streak >= RECURRING, due: time + delay, date: now() + delay });
  return id;
};
window.setTimeout = setTimer(false);
window.setInterval = setTimer(true);
window.clearTimeout = window.clearInterval = (id) => {
  for (const timers of [held, brief, ticking]) timers.delete(Number(id));
  cancel(id);
};
for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, () => streaks.clear(), true);

const soonest = (timers) => (timers.length > 0 ? Math.min(...timers.map(({ due }) => due)) : null);
const schedule = () => {
  const timers = [...held.values()];
  return { time, next: soonest(timers), nextOnce: soonest(timers.filter(({ recurs }) => !recurs)) };
};

forge.runTimers = async (until) => {
  for (const [id, timer] of [...held].filter(([, { due }]) => due <= until).sort(([, a], [, b]) => a.due - b.due)) {
    // Each has a task of its own, so that what it throws is uncaught, and what it promises is kept before the next.
    await new Promise((done) => later(() => {
      done();
      if (!held.has(id)) return;
      time = Math.max(time, timer.due);
      skipped += Math.max(0, Math.ceil(timer.date - now()));
      carry();
      if (timer.repeats) Object.assign(timer, { recurs: true, due: time + timer.delay, date: now() + timer.delay });
      else held.delete(id);
      timer.run();
    }));
  }
};
`;
