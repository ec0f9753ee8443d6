declare module "fs-native-extensions" {
  /** Takes an exclusive lock on an open file, or returns false if it is held. Closing the file releases it. */
  export function tryLock(descriptor: number): boolean;
}
