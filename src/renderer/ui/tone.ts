/** A meaning that styles/tokens.css turns into colour. */
export type Tone = 'neutral' | 'accent' | 'good' | 'warning' | 'bad';
