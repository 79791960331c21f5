// Rewords one text with no knowledge of the goal. Every repetition in a pattern is bounded, so the time is linear.

type Rewording = readonly [pattern: RegExp, replacement: string];

const TASK: Rewording[] = [
  [/^Your task is to /, ''],
  [/ For compounds without a boiling point, combusting the substance is also acceptable\./, ' Or combust it.'],
  [/take actions that will cause it to change its state of matter/, 'change its state'],
  [/make changes to the environment that grow the plant until it reaches the reproduction life stage/, 'grow it'],
  [/create an electrical circuit that powers it on/, 'power it'],
  [/ This will require growing several plants, and them being crosspollinated to produce fruit\./, ' Crosspollinate.'],
  [/use chemistry to |electrically |(?:After completing your experiment|To complete the task), /g, ''],
  [/When you are (?:completely )?done, /g, 'Last, '],
  [/When you are part-way done, (focus on the intermediate) \(secondary color\) paint you created/, '$1 paint'],
  [/A recipe and some of the ingredients might be found near/, 'Recipe and ingredients near'],
  [/(?:, which is| is| are) located(?: around)?| can be found in/g, ' in'],
  [/of the two inclined planes \(([^(),]{1,60}), ([^(),]{1,60})\)/, 'inclined plane of $1 and $2'],
  [/If (?:it|the [^.,]{1,100}) is (above|below|conductive|nonconductive|dominant|recessive)/g, 'If $1'],
  [/\b(?:First|Next|Then), |a\(n\) |'/g, ''],
  [/\.0 degrees celsius/g, ''],
];

const VIEW: Rewording[] = [
  [/^This (?:room|outside location) is called (?:the )?([^.\n]{1,40})\. (?:In it,|Here) you see: ?/, 'In $1:'],
  [/\n\t(?:the agent|a substance called air)(?=\n|$)/g, ''],
  [/\nYou also see:|\n\tA door to [^\n]{1,80}/g, ''],
  [/ \(containing nothing\)|, which is (?:turned off|off|deactivated|closed)/g, ''],
  [/\. The [a-z ]{1,40} door is closed|\. (?:On|In) the [a-z ]{1,40} is: nothing/g, ''],
  [/\. (?:On|In) the [a-z ]{1,40} (?:is|you see):/g, ' with'],
  [/, currently reading a temperature of| titled [^,)\n]{1,100}/g, ''],
  [/\(containing /g, '('],
  [/ in the ([a-z]{1,20}) stage/g, ' $1'],
  [/\.{1,3} ?(?=[,)\n]|$)/g, ''],
  [/:\n\t/g, ': '],
  [/\n\t/g, ', '],
];

const REPLY: Rewording[] = [
  [/^No known action matches that input\./, 'No known action.'],
  [/^You decide to wait for (\d{1,4}) iterations\./, 'Waited $1.'],
  [/^(?:\(disconnecting [^\n]{1,120}\))?You move /, 'Moved '],
  [/^You focus /, 'Focused '],
  [/^You pour (?:the contents of )?/, 'Poured '],
  [/^the thermometer measures a temperature of/, 'Thermometer reads'],
  [/^[^\n]{1,120} is now connected to [^\n]{1,120}$/, 'Connected.'],
  [/ its (?:anode|cathode) is connected to: [^.\n]{1,120}\./g, ''],
  [/ Try pouring it from one container [^.\n]{1,120}\./, ''],
  [/, which is | is now /g, ' is '],
  [/, with: /, ': '],
  [/ approximately| the plane$/g, ''],
];

const ANY: Rewording[] = [
  [/a substance called | degrees celsius/g, ''],
  // An article before a capital is part of a title, and a lone capital after a word is a label.
  [/\b(?:an?|the) (?![A-Z])|(?<=^|[.,:(] {0,2}|\bwith )(?:A|The) (?=[a-z])/g, ''],
  [/ {2,}/g, ' '],
];

const reword = (text: string, rewordings: Rewording[]): string =>
  rewordings.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);

/** Options that read alike cannot be told apart, so the first stands for all. */
function distinctOptions(request: string): string {
  const numbers = new Map<string, string>();
  for (const [, number, option] of request.matchAll(/^(\d{1,4}):\t(.*)/gm)) {
    if (!numbers.has(option)) numbers.set(option, number);
  }
  const options = [...numbers].map(([option, number]) => `${number}: ${option.replaceAll(', in agent', '')}`);
  return ['Ambiguous request:', ...options].join('\n');
}

function byKind(text: string): string {
  if (text.startsWith('Your task is to ')) return reword(text, TASK);
  if (/^This (?:room|outside location) is called /.test(text)) return reword(text, VIEW);
  return text.startsWith('Ambiguous request') ? distinctOptions(text) : reword(text, REPLY);
}

export const abridge = (text: string): string => reword(byKind(text.trim()), ANY).trim();
