import { order, read, visit, walk, type Family, type Script } from './script.ts';

function* testConductivity(start: string, thing: string, room: string, yesBox: string, noBox: string): Script {
  yield* walk(start, room);
  yield* order(`take ${thing}`);
  const bulb = read(/(\w+ light bulb)/, yield* visit(room, 'workshop'));
  yield* order(`connect ${bulb} cathode to battery anode`);
  yield* order(`connect battery cathode to ${thing} terminal 1`);
  yield* order(`connect ${thing} terminal 2 to ${bulb} anode`);
  const conducts = (yield* order(`look at ${bulb}`)).includes('which is on');
  const box = conducts ? yesBox : noBox;
  yield { note: `so ${conducts ? 'conductive' : 'nonconductive'}, place it in ${box}` };
  yield* order(`move ${thing} to ${box}`);
}

function* connect(device: string, source: string): Script {
  yield* order(`connect ${device} cathode to ${source} anode`);
  yield* order(`connect ${source} cathode to ${device} anode`);
}

function* powerByBattery(start: string, device: string): Script {
  yield* walk(start, 'workshop');
  yield* order(`focus on ${device}`);
  yield* connect(device, 'battery');
}

/** Sun and wind reach only what stands outside. */
function* powerRenewably(start: string, device: string): Script {
  const source = read(/(solar panel|wind generator)/, yield* visit(start, 'workshop'));
  yield* order(`take ${device}`);
  yield* order(`pick up ${source}`);
  yield* walk('workshop', 'outside');
  yield* order(`put down ${source}`);
  yield* connect(device, source);
}

function* powerByFuel(start: string, device: string): Script {
  const source = read(/((?:gas|nuclear) generator)/, yield* visit(start, 'workshop'));
  yield* order(`focus on ${device}`);
  yield* connect(device, source);
  yield* order(`activate ${source}`);
}

export const ELECTRICITY: Family[] = [
  [
    /determine if (.+) is electrically conductive\. .* around the (.+?)\. .* (\w+ box)\. .* (\w+ box)/,
    testConductivity,
  ],
  [/turn on the (.+) by powering it using a renewable/, powerRenewably],
  [/turn on the (.+) by powering it using a nonrenewable/, powerByFuel],
  [/turn on the (.+?)\./, powerByBattery],
];
