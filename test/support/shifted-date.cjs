// Node loads this before a program that a test starts. It moves `Date`, which goes on running.
function shiftDate(shift) {
  const now = Date.now;
  Date.now = () => now() + shift;
  globalThis.Date = new Proxy(Date, {
    construct: (Real, given, target) =>
      Reflect.construct(Real, given.length > 0 ? given : [Real.now()], target),
  });
}

// A worker thread may load it a second time.
if (!globalThis.isDateShifted) shiftDate(Number(process.env.TEST_CLOCK_SHIFT ?? 0));
globalThis.isDateShifted = true;

module.exports = { shiftDate };
