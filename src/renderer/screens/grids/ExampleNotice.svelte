<script lang="ts">
  import { EXAMPLE_LIMITS } from '../../../contract/example.ts';
  import Notice from '../../ui/Notice.svelte';
</script>

<Notice tone="neutral" title="This is the lab's example, and not your own work" message={EXAMPLE_LIMITS} />
