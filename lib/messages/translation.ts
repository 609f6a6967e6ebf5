/** The same keys as an English area, in another language. */
export type Translation<Area> = { [Key in keyof Area]: Area[Key] extends string ? string : readonly [string, string] };
