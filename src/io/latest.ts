/** Keeps what `open` gave for its latest arguments, and `close`s it when others come. A failure is not kept. */
export function latest<Arguments extends unknown[], Value>(
  open: (...args: Arguments) => Promise<Value>,
  close?: (value: Value) => unknown,
): (...args: Arguments) => Promise<Value> {
  let held: { key: string; value: Promise<Value> } | undefined;
  return (...args) => {
    const key = JSON.stringify(args);
    if (held?.key === key) return held.value;
    held?.value.then(close).catch(() => undefined);
    const fresh = (held = { key, value: open(...args) });
    fresh.value.catch(() => held === fresh && (held = undefined));
    return fresh.value;
  };
}
