import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHOOSE_CHANNEL, type Desktop, DESKTOP_CHANNEL, NAVIGATE_CHANNEL } from '../contract/channel.ts';

const desktop: Desktop = {
  post: (message) => {
    ipcRenderer.send(DESKTOP_CHANNEL, message);
  },
  listen: (listener) => {
    ipcRenderer.on(DESKTOP_CHANNEL, (_event, message: string) => listener(message));
  },
  pathOf: (file) => webUtils.getPathForFile(file),
  choosePath: (kind) => ipcRenderer.invoke(CHOOSE_CHANNEL, kind),
};

contextBridge.exposeInMainWorld(DESKTOP_CHANNEL, desktop);
ipcRenderer.on(NAVIGATE_CHANNEL, (_event, hash: string) => (location.hash = hash));
