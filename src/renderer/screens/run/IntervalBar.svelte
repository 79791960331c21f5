<script lang="ts">
  import type { Interval } from '../../../contract/run.ts';

  /** On a scale from 0 to 100. */
  const { value, interval, color }: { value: number; interval: Interval; color: string } = $props();
</script>

<svg aria-hidden="true" style:color>
  <line x1="0" x2="100%" y1="50%" y2="50%" class="scale" />
  <line x1="{interval[0]}%" x2="{interval[1]}%" y1="50%" y2="50%" />
  <circle cx="{value}%" cy="50%" r="4" />
</svg>

<style>
  svg {
    display: block;
    fill: currentColor;
    height: var(--space-3);
    overflow: visible;
    width: 100%;
  }
  line {
    stroke: currentColor;
    stroke-width: 2;
  }
  .scale {
    stroke: var(--sunken);
  }
</style>
