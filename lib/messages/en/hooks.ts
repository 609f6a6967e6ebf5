export const errors = {} as const;

export const phrases = {} as const;
