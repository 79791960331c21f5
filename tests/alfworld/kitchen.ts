const APPLE = ['Apple_bar_a', 'Apple_bar_b'];
const RECEPTACLES = { CounterTop_bar_a: 1, Fridge_bar_a: 2, Microwave_bar_a: 3, Drawer_bar_a: 1, Drawer_bar_b: 4 };

/** A game file in the official form: two apples, one on the counter and one in the fridge. */
export function kitchen({ dialect = 'put', solvable = true } = {}) {
  const facts = [
    '(atLocation agent1 loc_bar_0)',
    ...Object.entries(RECEPTACLES).flatMap(([id, place]) => {
      const type = `${id.split('_')[0]}Type`;
      return [
        `(receptacleAtLocation ${id} loc_bar_${place})`,
        `(receptacleType ${id} ${type})`,
        ...(type === 'CounterTopType' ? [] : [`(openable ${id})`]),
        ...(type === 'DrawerType' ? [] : [`(canContain ${type} AppleType)`]),
      ];
    }),
    ...APPLE.flatMap((id) => [
      `(objectType ${id} AppleType)`,
      `(pickupable ${id})`,
      `(heatable ${id})`,
      `(coolable ${id})`,
    ]),
    `(inReceptacle ${APPLE[0]} CounterTop_bar_a) (objectAtLocation ${APPLE[0]} loc_bar_1)`,
    `(inReceptacle ${APPLE[1]} Fridge_bar_a) (objectAtLocation ${APPLE[1]} loc_bar_2)`,
  ];
  const goal = `(exists (?r - receptacle) (exists (?o - object)
    (and (objectType ?o AppleType) (receptacleType ?r FridgeType) (isHot ?o) (inReceptacle ?o ?r))))`;
  const template = dialect === 'put' ? 'put {o} in/on {r}' : 'move {o} to {r}';
  return JSON.stringify({
    grammar: `"Your task is to: heat some apple and put it in fridge." template :: "${template}";`,
    pddl_problem: `(define (problem kitchen) (:init ${facts.join('\n')}) (:goal ${goal}))`,
    solvable,
  });
}

export const SOLUTION = [
  'go to countertop 1',
  'take apple 2 from countertop 1',
  'go to microwave 1',
  'heat apple 2 with microwave 1',
  'go to fridge 1',
  'open fridge 1',
  'put apple 2 in/on fridge 1',
];
