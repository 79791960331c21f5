<script lang="ts">
  import type { Secret } from '../../../contract/api/machine.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import FormRow from '../../ui/FormRow.svelte';

  const {
    secret,
    label,
    help,
    isSet,
    onchange,
  }: { secret: Secret; label: string; help: string; isSet: boolean; onchange: () => void } = $props();
  let typed = $state('');

  async function save(lab: LabApi): Promise<void> {
    await lab.setSecret(secret, typed);
    typed = '';
    onchange();
  }
</script>

<FormRow {label} {help}>
  {#snippet children(tie)}
    <input {...tie} type="password" autocomplete="off" placeholder={isSet ? 'Set' : 'Not set'} bind:value={typed} />
    {const verb = $derived(isSet && !typed ? 'Forget' : 'Save')}
    <ActionButton label="{verb} the {label}" disabled={!isSet && !typed} what="change the {label}" request={save}>
      {verb}
    </ActionButton>
  {/snippet}
</FormRow>
