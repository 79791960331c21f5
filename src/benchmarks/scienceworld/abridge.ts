export const abridge = (text: string): string => text;
