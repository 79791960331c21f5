/** Real files nest under ten deep. */
export const MAX_DEPTH = 64;
export const TOO_DEEP = `it is nested more than ${MAX_DEPTH} deep`;

/** The quote that closes the string which opens at `start`, or else the text's end. */
function endOfString(text: string, start: number): number {
  for (let end = start; (end = text.indexOf('"', end + 1)) >= 0;) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** `JSON.parse` for text from outside. Nesting is counted first, as each bracket would cost fifty bytes or so. */
export function parseShallowJson(text: string): unknown {
  for (let index = 0, depth = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > MAX_DEPTH) throw new Error(TOO_DEEP);
  }
  // Trimming also drops a byte order mark, which files that were joined have on later lines too.
  return JSON.parse(text.trim());
}
