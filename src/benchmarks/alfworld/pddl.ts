import { InputError } from '../../contract/errors.ts';

/** Official problems nest 8 deep and hold under 2,000 facts and 10 goal conditions. */
const MAX_DEPTH = 64;
const MAX_FACTS = 20_000;
const MAX_CONDITIONS = 64;

type Expression = string | Expression[];

/** A predicate with one or two arguments. In a goal, an argument that starts with `?` is a variable. */
export type Atom = [predicate: string, first: string, second?: string];

/** The goal is met when some values of its variables make all of `required` true and all of `forbidden` false. */
export interface Goal {
  required: Atom[];
  forbidden: Atom[];
}

export interface Problem {
  facts: Atom[];
  goal: Goal;
}

/** Reads the part of PDDL that ALFWorld's problems use. Like PDDL, it ignores case. */
export function parseProblem(text: string): Problem {
  const [definition] = parseExpressions(text.toLowerCase());
  const section = (name: string): Expression[] => {
    const found = Array.isArray(definition) && definition.find((part) => part[0] === name);
    if (!Array.isArray(found) || found.length < 2) throw new InputError(`its problem has no ${name} section`);
    return found.slice(1);
  };
  const facts = section(':init');
  if (facts.length > MAX_FACTS) throw new InputError(`its problem has more than ${MAX_FACTS} facts`);
  return { facts: facts.map(atomOf), goal: flattenGoal(section(':goal')[0]) };
}

function parseExpressions(text: string): Expression[] {
  const open: Expression[][] = [[]];
  for (const token of text.match(/;.*|[()]|[^\s();]+/g) ?? []) {
    if (token === '(') {
      if (open.push([]) > MAX_DEPTH) throw new InputError(`its problem nests more than ${MAX_DEPTH} deep`);
    } else if (token === ')') {
      if (open.length === 1) throw new InputError('its problem closes a parenthesis that is not open');
      const closed = open.pop()!;
      open[open.length - 1].push(closed);
    } else if (token[0] !== ';') open[open.length - 1].push(token);
  }
  if (open.length > 1) throw new InputError('its problem ends with a parenthesis open');
  return open[0];
}

function atomOf(expression: Expression): Atom {
  const flat = Array.isArray(expression) && expression.every((part) => typeof part === 'string');
  if (flat && (expression.length === 2 || expression.length === 3)) return expression as Atom;
  const start = [expression].flat()[0];
  throw new InputError(`its problem has "${String(start).slice(0, 40)}" where a fact of one or two arguments belongs`);
}

function flattenGoal(root: Expression): Goal {
  const goal: Goal = { required: [], forbidden: [] };
  let scopes = 0;
  // Two `exists` may use one name for different variables, so each scope's names get a suffix.
  const visit = (expression: Expression, scope: Map<Expression, string>): void => {
    const renamed = (atom: Expression): Atom => atomOf(atom).map((part) => scope.get(part!) ?? part) as Atom;
    const [operator, ...operands] = Array.isArray(expression) ? expression : [];
    if (operator === 'and') for (const operand of operands) visit(operand, scope);
    else if (operator === 'exists' && operands.length === 2) {
      const inner = new Map(scope);
      scopes++;
      for (const name of operands[0]) if (name[0] === '?') inner.set(name, `${String(name)} ${scopes}`);
      visit(operands[1], inner);
    } else if (operator === 'not' && operands.length === 1) goal.forbidden.push(renamed(operands[0]));
    else goal.required.push(renamed(expression));
    if (scope.size + scopes + goal.required.length + goal.forbidden.length > MAX_CONDITIONS) {
      throw new InputError(`its goal has more than ${MAX_CONDITIONS} parts`);
    }
  };
  visit(root, new Map());

  // Only a required fact gives a variable its values, so comparisons wait until all have one.
  const [facts, equalities] = [false, true].map((is) => goal.required.filter(([name]) => (name === '=') === is));
  const bound = new Set(facts.flat());
  const free = [...equalities, ...goal.forbidden].flat().find((part) => part?.[0] === '?' && !bound.has(part));
  if (free) throw new InputError(`its goal's variable ${free.split(' ')[0]} occurs in no required fact`);
  return { required: [...facts, ...equalities], forbidden: goal.forbidden };
}
