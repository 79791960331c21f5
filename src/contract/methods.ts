// The methods and ablations that an experiment can name. A tuned one is nothing but settings of the same stages.

interface Method {
  title: string;
  /** How the main table describes it. Ablations have no row there. */
  kind: 'prompted' | 'tuned' | 'ablation';
  hierarchical: boolean;
  /** The settings that define it, by dotted path. */
  fixes?: Record<string, string | number>;
}

const both = (role: string, objective: string): Record<string, string> => ({
  [`offline.${role}`]: objective,
  [`online.${role}`]: objective,
});

const ablation = (title: string, fixes: Method['fixes']): Method => ({
  title,
  kind: 'ablation',
  hierarchical: fixes?.roles !== 'single',
  fixes,
});

const TABLE = {
  react: { title: 'ReAct', kind: 'prompted', hierarchical: false },
  reflexion: { title: 'Reflexion', kind: 'prompted', hierarchical: false },
  adapt: { title: 'ADaPT', kind: 'prompted', hierarchical: true },
  grpo: { title: 'GRPO', kind: 'tuned', hierarchical: false, fixes: { roles: 'single' } },
  glider: {
    title: 'Glider',
    kind: 'tuned',
    hierarchical: true,
    fixes: {
      roles: 'shared',
      ...both('planner', 'rl'),
      'offline.executor': 'rl',
      'offline.lambda': 0,
      'online.executor': 'none',
      'online.eta': 0,
    },
  },
  multi2: { title: 'Multi²', kind: 'tuned', hierarchical: true },
  'only-rl': ablation('Only RL', both('planner', 'rl')),
  'vanilla-iql': ablation('Vanilla-IQL', { 'offline.lambda': 0 }),
  single: ablation('Single', { roles: 'single' }),
  'only-sft': ablation('Only SFT', both('executor', 'sft')),
  'rl-sft': ablation('RL-SFT', { ...both('planner', 'rl'), ...both('executor', 'sft') }),
  'shared-adapter': ablation('Shared Adapter', { roles: 'shared', ...both('planner', 'sft') }),
  'vanilla-awac': ablation('Vanilla-AWAC', { 'online.eta': 0 }),
  'online-planner': ablation('Online planner', { 'online.planner': 'rl' }),
} satisfies Record<string, Method>;

export type MethodName = keyof typeof TABLE;
export const METHODS: Record<MethodName, Method> = TABLE;
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

export function isPrompted(method: MethodName): boolean {
  return METHODS[method].kind === 'prompted';
}
