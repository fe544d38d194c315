/** Puts off making a value until it is first needed. The guard's hook pays for all that a module does as it loads. */
export function lazy<T extends object | string>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
