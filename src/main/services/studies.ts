import type { StudiesApi } from '../../contract/api/studies.ts';
import { addExample, removeExample } from '../example.ts';
import { requireGrid } from '../grids.ts';
import type { Parts, Service } from './service.ts';

export function studiesService({ workspace, library, dispatcher, analyst }: Parts): Service<StudiesApi> {
  return {
    listGrids: () => analyst.ask('grids', workspace),
    getGrid: (id) => analyst.ask('grid', workspace, id),
    fillGrid: (id) => dispatcher.fill(requireGrid(workspace, id)),
    stopGrid: async (id) => void (await dispatcher.stopGrid(requireGrid(workspace, id))),
    addExample: () => addExample(workspace),
    removeExample: () => removeExample(workspace),
    listReports: () => library.reports(),
    saveReport: (report) => library.saveReport(report.name, report),
    deleteReport: (name) => library.saveReport(name),
    outline: (report) => analyst.ask('outline', workspace, report),
    figure: async (report, id) =>
      Buffer.from(await analyst.ask('file', workspace, report, id, 'png')).toString('base64'),
  };
}
