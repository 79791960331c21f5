<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { Snippet } from 'svelte';
  import type { ExportRequest } from '../../contract/api/transfers.ts';
  import { saveExport } from '../lab/files.svelte.ts';
  import ActionButton from './ActionButton.svelte';

  const { request, primary, children }: { request: ExportRequest; primary?: boolean; children: Snippet } = $props();
</script>

<ActionButton {primary} icon={Download} what="export that" request={(lab) => saveExport(lab, request)} {children} />
