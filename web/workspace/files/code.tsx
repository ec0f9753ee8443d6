import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { parse, type TokenType } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

/** Longer text stays plain: one text node is quick at any length, and a span for each token is not. */
const MAX_HIGHLIGHTED_CHARS = 80_000;

const TOKEN_COLOURS: Partial<Record<TokenType, string>> = {
  keyword: "text-code-keyword",
  string: "text-code-string",
  class: "text-code-type",
  entity: "text-code-type",
  property: "text-code-property",
  comment: "text-muted italic",
  sign: "text-muted",
};

interface CodeProps {
  text: string;
  extension: string;
  markedLine?: number;
}

export function Code({ text, extension, markedLine }: CodeProps): ReactNode {
  const { numbers, code, lineCount } = useMemo(() => {
    const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
    return {
      lineCount: lines.length,
      numbers: lines.map((_, index) => index + 1).join("\n"),
      code: highlight(lines.join("\n"), extension),
    };
  }, [text, extension]);

  const mark = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (markedLine) mark.current?.scrollIntoView({ block: "center", inline: "start" });
  }, [markedLine]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it.
    <section aria-label="File contents" tabIndex={0} className="h-full overflow-auto focus-visible:-outline-offset-2">
      <div className="relative my-3 flex w-max min-w-full text-xs leading-5">
        <pre aria-hidden className="sticky left-0 min-w-12 select-none bg-panel px-3.5 text-right text-muted">
          {numbers}
        </pre>
        <pre className="pr-6 [tab-size:2]">{code}</pre>
        {markedLine !== undefined && markedLine >= 1 && markedLine <= lineCount && (
          <div
            ref={mark}
            style={{ top: `${markedLine - 1}lh` }}
            className="pointer-events-none absolute inset-x-0 h-lh border-accent border-l-2 bg-accent/10"
          />
        )}
      </div>
    </section>
  );
}

function highlight(text: string, extension: string): ReactNode {
  const language = languages.find(({ id }) => id === lang(extension));
  if (!language || text.length > MAX_HIGHLIGHTED_CHARS) return text;
  return parse(text, language.config).lines.map(({ index, tokens }) => (
    <span key={index}>
      {tokens.map(({ type, value }, position) => (
        <span key={position} className={TOKEN_COLOURS[type]}>
          {value}
        </span>
      ))}
      {"\n"}
    </span>
  ));
}
