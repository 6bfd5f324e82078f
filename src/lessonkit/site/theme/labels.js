// Texts of the interface, with their fields filled in.

/**
 * The function that gives a text in the page's language, with its `{fields}` filled in.
 * @param {Record<string, string>} labels
 * @returns {(name: string, values?: Record<string, unknown>) => string}
 */
export const labeller = (labels) => (name, values = {}) =>
  labels[name].replace(/{(\w+)}/g, (_, field) => String(values[field]));

/** @param {number} bytes */
export const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
