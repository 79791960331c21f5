<script lang="ts">
  import { type Preferences, preferencesSchema } from '../../../contract/preferences.ts';
  import { fieldsOf, valueAt } from '../../../contract/settings.ts';
  import { attempt } from '../../lab/toasts.svelte.ts';
  import FieldRow from '../../ui/FieldRow.svelte';

  const { preferences, section, onsaved }: { preferences: Preferences; section: string; onsaved?: () => void } =
    $props();
  const fields = $derived(fieldsOf(preferencesSchema).filter(({ path }) => path.startsWith(`${section}.`)));
  const save = (path: string, value: unknown): Promise<void> =>
    attempt('save that', (lab) => lab.changePreferences({ [path]: value }).then(onsaved));
</script>

<div class="card">
  {#each fields as field (field.path)}
    <FieldRow {field} value={valueAt(preferences, field.path)} onchange={(value) => save(field.path, value)} />
  {/each}
</div>
