import { isScalar, Lexer, LineCounter, parseDocument, Parser, visit, type Document } from 'yaml';
import { MAX_DEPTH, TOO_DEEP } from '../io/json.ts';

/** A grid with a thousand variants has some 30,000. */
const MAX_TOKENS = 200_000;
/** Each is looked for through the whole document. */
const MAX_ALIASES = 2000;

/** Comes first, as building a document takes a kilobyte for each token, and its recursion can end the process. */
function checkSize(text: string): void {
  const parser = new Parser();
  let [tokens, aliases] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    if (++tokens > MAX_TOKENS) throw new Error(`it has more than ${MAX_TOKENS} words and signs`);
    if (token[0] === '*' && ++aliases > MAX_ALIASES) throw new Error(`it has more than ${MAX_ALIASES} aliases`);
    Array.from(parser.next(token));
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) throw new Error(TOO_DEEP);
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

/** Reads YAML, and so JSON, within limits. */
export function parseYaml(text: string): unknown {
  checkSize(text);
  const lineCounter = new LineCounter();
  // Pretty errors would quote the text for each of what may be thousands.
  const document = parseDocument(text, {
    logLevel: 'error',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  const error = document.errors.at(0);
  if (error?.code === 'MULTIPLE_DOCS') throw new Error('it holds several documents, with --- between them');
  if (error) {
    const { line, col } = lineCounter.linePos(error.pos[0]);
    throw new Error(`${error.message} at line ${line}, column ${col}`);
  }
  checkKeys(document, lineCounter);
  const value: unknown = document.toJS();
  checkDepth(value, 1);
  return value;
}
