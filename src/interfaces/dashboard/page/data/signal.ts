import { useEffect, useState } from "preact/hooks";

/** A value that is shared by the whole dashboard. */
interface Signal<T> {
  get(): T;
  set(value: T): void;
  /** As a hook: the component renders again when the value changes. */
  use(): T;
}

export function signal<T>(initial: T): Signal<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of [...listeners]) listener();
    },
    use() {
      const [, setSnapshot] = useState({ value: current });
      useEffect(() => {
        const listener = (): void => setSnapshot((last) => (last.value === current ? last : { value: current }));
        listeners.add(listener);
        // It may have changed between the render and this effect.
        listener();
        return () => listeners.delete(listener);
      }, []);
      return current;
    },
  };
}
