import { isScalar, Lexer, LineCounter, parseDocument, visit, type Document } from 'yaml';
import { MAX_DEPTH, TOO_DEEP } from '../io/json.ts';

/** A grid with a thousand variants has some 30,000. */
const MAX_TOKENS = 200_000;

/** The parser takes a kilobyte or so for each token, and the lexer nothing. */
function checkLength(text: string): void {
  const tokens = new Lexer().lex(text);
  for (let count = 0; !tokens.next().done; count++) {
    if (count > MAX_TOKENS) throw new Error(`it has more than ${MAX_TOKENS} words and signs`);
  }
}

/** The parser's own check compares each key with all the others. */
function checkKeys(document: Document, lineCounter: LineCounter): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) {
          throw new Error(`line ${lineCounter.linePos(key.range?.[0] ?? 0).line} repeats the key ${key.source}`);
        }
        seen.add(key.value);
      }
    },
  });
}

/** Also ends an alias that holds itself. */
function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw new Error(TOO_DEEP);
  for (const part of Object.values(value)) checkDepth(part, depth + 1);
}

/** Reads YAML, and so JSON, within limits. What it throws gives the cause in its first line. */
export function parseYaml(text: string): unknown {
  checkLength(text);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { logLevel: 'error', merge: true, uniqueKeys: false, lineCounter });
  const error = document.errors.at(0);
  if (error?.code === 'MULTIPLE_DOCS') throw new Error('it holds several documents, with --- between them');
  if (error) throw error.code === 'RESOURCE_EXHAUSTION' ? new Error(TOO_DEEP) : error;
  checkKeys(document, lineCounter);
  const value: unknown = document.toJS();
  checkDepth(value, 1);
  return value;
}
