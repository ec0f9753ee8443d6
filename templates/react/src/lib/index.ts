export { cn } from "./cn";
export { downloadCsv, downloadFile, toCsv } from "./download";
export { usePersistentState } from "./persistent-state";
