<script lang="ts">
  import type { Interval } from '../../contract/run.ts';
  import { formatInterval, formatPoints } from '../../reports/format.ts';

  /** `basis` says what it was measured on, with n. */
  const { value, interval, basis }: { value?: number | null; interval?: Interval | null; basis: string } = $props();
</script>

{#if interval && value != null}
  <strong>{formatPoints(value)}</strong> <span class="note">{formatInterval(interval)}</span>
  <div class="note">{basis}</div>
{:else}
  <span class="muted">–</span>
{/if}
