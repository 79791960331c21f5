<script lang="ts">
  import type { Storing } from '../../../contract/api/datasets.ts';
  import PathInput from '../../ui/PathInput.svelte';

  let { storing = $bindable() }: { storing: Storing } = $props();
</script>

<label class="labelled">
  Name <input
    placeholder="After its source"
    bind:value={() => storing.name, (name) => (storing.name = name || undefined)}
  />
</label>
<PathInput
  label="Test tasks to check overlap with"
  placeholder="The benchmark's test splits"
  bind:value={() => storing.testTasks ?? '', (path) => (storing.testTasks = path || undefined)}
/>
<label class="row"><input type="checkbox" bind:checked={storing.replace} />Replace a dataset of that name</label>
