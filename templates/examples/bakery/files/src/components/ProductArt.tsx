import type { ReactNode } from "react";
import type { Shape, Tint } from "@/data/menu";

const dough = "var(--dough)";
const crust = "var(--crust)";

const drawings: Record<Shape, ReactNode> = {
  loaf: (
    <>
      <path d="M14 66C14 38 36 24 60 24s46 14 46 42c0 10-12 12-46 12S14 76 14 66Z" fill="currentColor" />
      <path d="M42 39q-8 8-8 18M64 35q-9 10-9 23M84 41q-7 8-7 17" stroke={dough} strokeWidth="5" />
    </>
  ),
  croissant: (
    <>
      <path d="M28 46Q6 60 14 77q14 0 26-12ZM92 46q22 14 14 31-14 0-26-12Z" fill={crust} />
      <path d="M46 32Q28 34 23 50q8 16 29 18ZM74 32q18 2 23 18-8 16-29 18Z" fill={crust} />
      <path d="M42 31q18-11 36 0l-7 37q-11 5-22 0Z" fill="currentColor" />
      <path d="M44 38l6 25M76 38l-6 25" stroke={dough} strokeWidth="3" />
    </>
  ),
  bun: (
    <>
      <circle cx="60" cy="47" r="32" fill={dough} />
      <path
        d="M60 47a5 5 0 0 1 10 0 11 11 0 0 1-22 0 16 16 0 0 1 32 0 21 21 0 0 1-42 0"
        stroke="currentColor"
        strokeWidth="5"
      />
    </>
  ),
  cake: (
    <>
      <path d="M22 42h76v36H22Z" fill={dough} />
      <path d="M22 42l56-22q18 6 20 22ZM22 56h76v8H22Z" fill="currentColor" />
      <circle cx="76" cy="22" r="6" fill="var(--berry)" />
    </>
  ),
  slab: (
    <>
      <rect x="20" y="38" width="80" height="40" rx="9" fill={crust} />
      <rect x="20" y="28" width="80" height="38" rx="9" fill={dough} />
      <path d="M33 40l6 3M56 38l5-2M80 39l6 4M42 55l6-2M66 52l5 3M86 55h2" stroke="currentColor" strokeWidth="5" />
    </>
  ),
  cup: (
    <>
      <path d="M84 44h5a10 10 0 0 1 0 20h-9" strokeWidth="4" />
      <path d="M30 38h56v16q0 24-28 24T30 54Z" fill="currentColor" />
      <path d="M46 29q-5-6 0-10t0-9M66 29q-5-6 0-10t0-9" opacity="0.45" />
    </>
  ),
};

export function ProductArt({ shape, tint, className }: { shape: Shape; tint: Tint; className?: string }) {
  return (
    <svg viewBox="0 0 120 90" aria-hidden="true" className={className} style={{ color: `var(--${tint})` }}>
      <ellipse cx="60" cy="80" rx="48" ry="5" fill="var(--cocoa)" opacity="0.12" />
      <g fill="none" stroke="var(--cocoa)" strokeWidth="2" strokeLinecap="round" strokeLinejoin="round">
        {drawings[shape]}
      </g>
    </svg>
  );
}
