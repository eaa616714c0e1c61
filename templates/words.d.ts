// The theme's words. The build replaces each call with its value, so the key must be in quotes.

/** The word with this key, in the site's language. */
declare function themeWord(key: string): string;

/** A word's forms by plural category, and the language whose rules choose among them. */
declare function themeForms(key: string): Partial<Record<Intl.LDMLPluralRule, string>> & {
  other: string;
  language: string;
};
