import { contextBridge, ipcRenderer } from 'electron';
import { type Channel, DESKTOP_CHANNEL } from '../contract/channel.ts';

const channel: Channel = {
  post: (message) => {
    ipcRenderer.send(DESKTOP_CHANNEL, message);
  },
  listen: (listener) => {
    ipcRenderer.on(DESKTOP_CHANNEL, (_event, message: string) => listener(message));
  },
};

contextBridge.exposeInMainWorld(DESKTOP_CHANNEL, channel);
