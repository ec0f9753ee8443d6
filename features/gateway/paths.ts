const MAX_PATH_CHARS = 1024;

/** Finds the value of every `"path"` key in JSON that arrives in pieces, reading each character once. */
export class PathScanner {
  /** The source of the string being read, kept only up to the length of a path. Null between strings. */
  #string: string | null = null;
  #escaped = false;
  #after: "key" | "colon" | "other" = "other";

  /** Returns the paths that this piece completes. */
  scan(piece: string): string[] {
    const paths: string[] = [];
    for (const char of piece) {
      if (this.#string === null) {
        if (char === '"') this.#string = "";
        else if (char > " ") this.#after = char === ":" && this.#after === "key" ? "colon" : "other";
      } else if (char === '"' && !this.#escaped) {
        const path = this.#after === "colon" ? decode(this.#string) : undefined;
        if (path) paths.push(path);
        this.#after = this.#string === "path" ? "key" : "other";
        this.#string = null;
      } else {
        this.#escaped = char === "\\" && !this.#escaped;
        if (this.#string.length <= MAX_PATH_CHARS) this.#string += char;
      }
    }
    return paths;
  }
}

function decode(source: string): string | undefined {
  try {
    return source.length > MAX_PATH_CHARS ? undefined : JSON.parse(`"${source}"`);
  } catch {
    return undefined;
  }
}
