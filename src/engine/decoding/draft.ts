const MAX_DRAFT = 10;

/**
 * Guesses the next tokens: those that followed the longest, then latest, earlier match of the text's end. Agents mostly
 * repeat their context. A longer match earns a longer guess.
 */
export function draft(tokens: readonly number[]): number[] {
  const last = tokens.length - 1;
  let [bestLength, bestEnd] = [0, last];
  for (let end = last - 1; end >= 0 && bestLength < MAX_DRAFT; end--) {
    let length = 0;
    while (length < MAX_DRAFT && length <= end && tokens[end - length] === tokens[last - length]) length++;
    if (length > bestLength) [bestLength, bestEnd] = [length, end];
  }
  return tokens.slice(bestEnd + 1, bestEnd + 1 + Math.max(0, Math.min(MAX_DRAFT, 2 * bestLength - 1)));
}
