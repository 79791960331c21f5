// The few messages of py4j's text protocol that the simulator needs: one field a line, and a one-line reply.

/** A Java object, or with `z:` before a class name, that class's static members. */
export class Reference {
  constructor(readonly id: string) {}
}

export type JavaValue = string | number | boolean | null | Reference;

/** A call's result, or what it threw: a message or a Java exception. */
export interface Reply {
  ok: boolean;
  value: JavaValue;
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' };
const UNESCAPES: Record<string, string> = { n: '\n', r: '\r' };

function encode(value: JavaValue): string {
  if (value === null) return 'n';
  if (value instanceof Reference) return `r${value.id}`;
  if (typeof value === 'string') return `s${value.replace(/[\\\n\r]/g, (character) => ESCAPES[character])}`;
  return typeof value === 'number' ? `i${value}` : `b${value}`;
}

const request = (...fields: string[]): string => `${fields.join('\n')}\ne\n`;

export const constructRequest = (className: string): string => request('i', className);

export const callRequest = (target: Reference, method: string, parameters: JavaValue[]): string =>
  request('c', target.id, method, ...parameters.map(encode));

function decode(type: string, text: string): JavaValue {
  switch (type) {
    case 's':
      return text.replace(/\\(.)/gs, (_, character: string) => UNESCAPES[character] ?? character);
    case 'i':
    case 'd':
      if (text.trim() === '' || !Number.isFinite(Number(text))) throw new Error('py4j replied with a broken number');
      return Number(text);
    case 'b':
      return text === 'true';
    case 'r':
    case 'l':
      return new Reference(text);
    case 'n':
    case 'v':
    case '':
      return null;
    default:
      throw new Error(`py4j replied with the unknown type "${type}"`);
  }
}

export function parseReply(line: string): Reply {
  if (!/^![yx]/.test(line)) throw new Error(`not a py4j reply: ${JSON.stringify(line.slice(0, 80))}`);
  return { ok: line[1] === 'y', value: decode(line.charAt(2), line.slice(3)) };
}
