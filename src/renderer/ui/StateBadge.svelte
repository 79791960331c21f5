<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Clock from '@lucide/svelte/icons/clock';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import Unplug from '@lucide/svelte/icons/unplug';
  import type { ComponentProps } from 'svelte';
  import type { RunState } from '../../contract/run.ts';
  import Badge from './Badge.svelte';

  const LOOKS: Record<RunState, ComponentProps<typeof Badge>> = {
    queued: { label: 'Queued', tone: 'neutral', icon: Clock },
    running: { label: 'Running', tone: 'accent', icon: Activity },
    stopping: { label: 'Stopping', tone: 'accent', icon: Hourglass },
    stopped: { label: 'Stopped', tone: 'neutral', icon: CirclePause },
    finished: { label: 'Finished', tone: 'good', icon: CircleCheck },
    failed: { label: 'Failed', tone: 'bad', icon: CircleX },
    interrupted: { label: 'Interrupted', tone: 'warning', icon: Unplug },
  };

  const { state, bare }: { state: RunState; bare?: boolean } = $props();
</script>

<Badge {...LOOKS[state]} {bare} />
