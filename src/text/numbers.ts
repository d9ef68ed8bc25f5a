/** `1234567` as "1,234,567". */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
