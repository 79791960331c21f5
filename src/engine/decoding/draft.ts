const MAX_DRAFT = 10;
const MAX_MATCH = 20;
/** A pass through the model costs about as much as this many more tokens in it. */
const PASS_TOKENS = 6;

/**
 * Guesses the next tokens: those that followed the longest, then latest, earlier match of the text's end. Agents mostly
 * repeat their context. A match of length L goes on for k more with a chance near L / (L + k), and all that a right
 * guess saves is its share of a pass, so guesses are shorter the more `sequences` share one.
 */
export function draft(tokens: readonly number[], sequences: number): number[] {
  const last = tokens.length - 1;
  let [bestLength, bestEnd] = [0, last];
  for (let end = last - 1; end >= 0 && bestLength < MAX_MATCH; end--) {
    let length = 0;
    while (length < MAX_MATCH && length <= end && tokens[end - length] === tokens[last - length]) length++;
    if (length > bestLength) [bestLength, bestEnd] = [length, end];
  }
  const worthwhile = Math.floor(((bestLength - 0.5) * PASS_TOKENS) / sequences);
  return tokens.slice(bestEnd + 1, bestEnd + 1 + Math.max(0, Math.min(MAX_DRAFT, worthwhile)));
}
