// Users' text stays text wherever it is put.

/** For HTML and XML, in text and in attributes. Characters that XML forbids become spaces. */
export const escapeHtml = (text: string): string =>
  text
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]|\p{Cs}/gu, " ");

/** `@` and `#` would notify people and link issues in a pull request, so a zero-width space follows them. */
export const escapeMarkdown = (text: string): string =>
  text
    .replace(/\p{Cc}/gu, " ")
    .replace(/[\\`*[\]<>|~&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./gu, "\\$&")
    .replace(/[@#](?=[\p{L}\p{N}])/gu, "$&\u200b");

/** Control characters in a user's text must not reach a terminal as commands. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, " ");
