import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";

// Raw HTML is shown as text. An image would tell its host that the page was opened, so only its description is.
const COMPONENTS: Components = {
  img: ({ alt }): ReactNode => alt,
  a: ({ href, children }): ReactNode =>
    // A relative link would point into Forge itself, with the user's cookie.
    href && /^https?:\/\//i.test(href) ? (
      <a href={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
};

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown components={COMPONENTS}>{text}</ReactMarkdown>
    </div>
  );
});
