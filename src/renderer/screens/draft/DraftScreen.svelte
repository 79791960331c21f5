<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import type { Draft } from '../../../contract/api/drafts.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import { link } from '../../../contract/routes.ts';
  import { choosePath } from '../../lab/files.svelte.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { go, place } from '../../navigation.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Page from '../../ui/Page.svelte';
  import Select from '../../ui/Select.svelte';
  import type { ScreenProps } from '../screen.ts';
  import DraftEditor from './DraftEditor.svelte';
  import { NEW_STUDY, originOf } from './form.svelte.ts';

  const { choices }: ScreenProps = $props();
  const presets = new Query((lab) => lab.presets());
  const initial = new Query(async (lab): Promise<Draft> => {
    const [origin, { set }] = [originOf(choices), choices];
    const blank = place.route.screen === 'study' ? NEW_STUDY : { preset: 'quickstart', changes: {} };
    const draft = origin ? await lab.readDraft(origin) : blank;
    return set ? { ...draft, changes: { ...draft.changes, ...JSON.parse(set) } } : draft;
  });
  const isStudy = $derived(initial.value ? initial.value.grid !== undefined : place.route.screen === 'study');
  const offered = $derived((presets.value ?? []).filter(({ experiment }) => !experiment === isStudy));
  const preset = $derived(initial.value?.preset ?? choices.preset);

  async function open(lab: LabApi): Promise<void> {
    const file = await choosePath(lab);
    if (file) go(link('new', { file }));
  }
</script>

<Page title={isStudy ? 'New grid' : 'New experiment'}>
  {#snippet actions()}
    <Select
      label="Preset"
      none={preset ? undefined : 'None'}
      options={offered.map(({ id }) => [id, id])}
      value={preset}
      onchange={(id) => go(link(isStudy ? 'study' : 'new', { preset: id, set: choices.set }))}
    />
    <ActionButton icon={FolderOpen} what="open that file" request={open}>Open a file</ActionButton>
  {/snippet}
  <Loaded query={initial} what="the settings">
    {#snippet children(draft)}
      <!-- A reconnection gives an equal draft, which must not undo the edits. -->
      {#key JSON.stringify(draft)}<DraftEditor {draft} {isStudy} presets={presets.value ?? []} />{/key}
    {/snippet}
  </Loaded>
</Page>
