import { extendTailwindMerge } from "tailwind-merge";

/** Joins class names and drops falsy ones. Of two Tailwind classes that conflict, the later wins. */
export const cn = extendTailwindMerge({ extend: { theme: { shadow: ["card"], animate: ["enter"] } } });
