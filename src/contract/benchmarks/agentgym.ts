import { z } from 'zod';

export const agentgymSettings = z.strictObject({ name: z.literal('agentgym') });
export type AgentgymSettings = z.infer<typeof agentgymSettings>;
