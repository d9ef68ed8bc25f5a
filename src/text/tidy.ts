/** One line, with single spaces and nothing invisible. PDFs give a soft hyphen for the dash of a range. */
export const tidy = (text: string): string =>
  text
    .replace(/(?<=\d)\u00ad(?=\d)/g, "-")
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
