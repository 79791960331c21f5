/** Each folder of src, and the other folders that it may import. */
const LAYERS = {
  contract: [],
  io: ['contract'],
  engine: ['contract', 'io'],
  benchmarks: ['contract', 'io'],
  datasets: ['contract', 'io', 'benchmarks'],
  methods: ['contract', 'io', 'engine', 'benchmarks', 'datasets'],
  runs: ['contract', 'io'],
  workers: ['contract', 'io', 'engine', 'benchmarks', 'datasets', 'methods', 'runs'],
  reports: ['contract'],
  main: ['contract', 'io', 'benchmarks', 'datasets', 'runs', 'reports'],
  preload: ['contract', 'reports'],
  renderer: ['contract', 'reports'],
};

const inside = (layers) => `^src/(${layers.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.entries(LAYERS).map(([layer, allowed]) =>
      forbid(`layer-${layer}`, { path: inside([layer]) }, { path: '^src/', pathNot: inside([layer, ...allowed]) }),
    ),
    forbid('unknown-layer', { path: '^src/', pathNot: inside(Object.keys(LAYERS)) }, {}),
    forbid(
      'onnxruntime-only-in-runners',
      { path: '^src/', pathNot: inside(['engine', 'methods', 'workers']) },
      { path: 'onnxruntime' },
    ),
    forbid(
      'electron-only-in-the-desktop-host',
      { path: '^src/', pathNot: inside(['main/desktop', 'preload']) },
      { path: '^(node_modules/)?electron(/|$)' },
    ),
    forbid(
      'no-node-in-the-page',
      { path: inside(['contract', 'reports', 'preload', 'renderer']) },
      { dependencyTypes: ['core'] },
    ),
    forbid('no-cycles', { path: '^src/' }, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'svelte', 'node', 'default'] },
  },
};
